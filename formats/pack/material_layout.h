#pragma once

#include "formats/material_terms.h"
#include "formats/pack/model_layout.h"

// A model's materials. Factors are linear and multiply the texture of their role.
namespace kiln::pack {

inline constexpr ChunkKind materials_chunk{four_cc("MATL")};
struct Material {
    Range name;
    std::uint8_t hidden = 0;  // shadow and collision hulls
    std::uint8_t unlit = 0;
    Sides sides = Sides::front;
    AlphaMode alpha_mode = AlphaMode::opaque;
    // If 1, the source did not say: use the greatest of alpha_mode and the `alpha` of the base colour and opacity
    // textures. Leaving that to the loader means that editing a texture never changes a model.
    std::uint8_t alpha_from_textures = 0;
    std::uint8_t metallic_roughness = 0;  // 1 if the source gave those, 0 if they are estimates
    std::uint16_t reserved = 0;
    float alpha_cutoff = 0.5F;
    Float4 base_color{1, 1, 1, 1};
    Float3 specular{};
    Float3 emissive{};
    float shininess = 16;  // the Blinn-Phong exponent
    float metallic = 0;
    float roughness = 1;
    Range slots;   // TextureUse records, at most one for each role; never `height`, which is cooked to `normal`
    Range layers;  // if there are any, they are drawn instead, in order
};
static_assert(sizeof(Material) == 88);

inline constexpr ChunkKind texture_uses_chunk{four_cc("TUSE")};
struct TextureUse {
    std::uint32_t texture = 0;  // among the asset's references
    TextureRole role{};
    Mapping mapping = Mapping::uv;
    std::uint8_t uv_set = 0;
    std::uint8_t drawn_by_layer = 0;                      // 1 for a slot that a `surface` layer must leave out
    std::array<float, 6> uv_transform{1, 0, 0, 0, 1, 0};  // two rows, acting on (u, v, 1)
    float strength = 1;                                   // of a normal map, a reflection or a light map
    float frame_rate = 0;                                 // shows layer floor(time * rate), wrapping round
};
static_assert(sizeof(TextureUse) == 40);

// A Range of these is a postfix program; an empty one stands for its field's default.
inline constexpr ChunkKind time_steps_chunk{four_cc("TSTP")};
struct TimeStep {
    TimeOp op{};
    std::uint8_t clamp = 0;  // for a table: read position x * (n - 1), held to the ends, not x * n, wrapping
    std::uint8_t snap = 0;   // for a table: take the lower position and do not interpolate
    std::uint8_t reserved = 0;
    float value = 0;  // of a constant
    Range table;      // table values
};
static_assert(sizeof(TimeStep) == 16);
// No program needs a deeper stack.
inline constexpr std::size_t time_stack_size = 64;

// Floats.
inline constexpr ChunkKind table_values_chunk{four_cc("TABL")};

inline constexpr ChunkKind uv_steps_chunk{four_cc("UVST")};
struct UvStep {
    UvOp op{};
    std::array<std::uint8_t, 3> reserved{};
    Range a;  // programs; 0 by default
    Range b;
};
static_assert(sizeof(UvStep) == 20);

inline constexpr ChunkKind layers_chunk{four_cc("LAYR")};
struct Layer {
    LayerKind kind{};
    BlendFactor source = BlendFactor::one;
    BlendFactor destination = BlendFactor::zero;
    AlphaTest alpha_test = AlphaTest::none;
    std::uint8_t vertex_color = 0;
    std::uint8_t writes_depth = 1;
    std::uint8_t channel_mask = 0xF;  // bit 0 to 3: writes red, green, blue, alpha
    std::uint8_t reserved = 0;
    std::uint32_t texture_use = none;  // white if none
    std::array<Range, 4> color{};      // programs for sRGB and alpha; 1 by default
    Range condition;                   // a program: drawn unless it gives 0
    Range alpha_reference;             // a program; 0.5 by default
    Range uv_steps;                    // in order, after the use's uv_transform
};
static_assert(sizeof(Layer) == 68);

// Other sets of materials for the same geometry: what id Tech calls skins.
inline constexpr ChunkKind variants_chunk{four_cc("VARI")};
struct Variant {
    Range name;
    Range materials;  // for each material, the one to draw in its place
};
static_assert(sizeof(Variant) == 16);
// 32-bit indices of materials, which variants take ranges of.
inline constexpr ChunkKind variant_materials_chunk{four_cc("VMAT")};

}  // namespace kiln::pack
