#pragma once

#include "formats/pack/material_view.h"
#include "formats/pack/texture_layout.h"

// The parts of a material that are settled at load or change with time. Nothing here allocates.
namespace kiln::runtime {

// Two rows, acting on (u, v, 1).
using UvTransform = std::array<float, 6>;
UvTransform followed_by(const UvTransform& first, const UvTransform& second);

// The material to draw in place of number `material`, under a skin. A null variant changes nothing.
std::uint32_t variant_material(const pack::MaterialTables& tables, const pack::Variant* variant,
                               std::uint32_t material);

// Settles Material::alpha_from_textures. Either texture may be null.
AlphaMode alpha_mode(const pack::Material& material, const pack::TextureInfo* base_color,
                     const pack::TextureInfo* opacity);

// The value of a program at a time: `fallback` if the program is empty, and 0 if the result is not finite.
float evaluate(const pack::MaterialTables& tables, pack::Range program, double seconds, float fallback);

struct LayerState {
    bool visible = true;
    pack::Float4 color{1, 1, 1, 1};  // sRGB and alpha, from 0 to 1
    float alpha_reference = 0.5F;
    UvTransform uv_steps{1, 0, 0, 0, 1, 0};  // all of them, to follow TextureUse::uv_transform
};
LayerState evaluate_layer(const pack::MaterialTables& tables, const pack::Layer& layer, double seconds);

// Which of a texture's `layers` an animated use shows.
std::uint32_t texture_frame(const pack::TextureUse& use, std::uint32_t layers, double seconds);

}  // namespace kiln::runtime
