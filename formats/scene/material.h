#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/material_terms.h"
#include "formats/scene/image_expression.h"
#include "formats/scene/vectors.h"

namespace kiln {

struct TextureUse {
    TextureRole role = TextureRole::base_color;
    ImageExpression image;
    Mapping mapping = Mapping::uv;
    std::uint32_t uv_set = 0;
    UvMatrix uv_transform{1};  // on coordinates whose v = 0 is the top row
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool nearest = false;  // no filtering
    float strength = 1;    // of a bump, a reflection or a light map
    float frame_rate = 0;  // frames a second, if `image` is a sequence
};

// Looking up x reads position x * n, wrapping from the last value to the first, or with `clamp` position x * (n - 1),
// held to the ends. Values are interpolated unless `snap` takes the lower position.
struct LookupTable {
    std::vector<float> values;
    bool clamp = false;
    bool snap = false;
};

struct TimeStep {
    TimeOp op = TimeOp::constant;
    float value = 0;  // a constant, or an index into Material::tables
};

// A postfix program that leaves one number. An empty one stands for its field's default.
using TimeExpression = std::vector<TimeStep>;

struct UvStep {
    UvOp op = UvOp::translate;
    TimeExpression a;
    TimeExpression b;
};

// One pass of a scripted material.
struct Layer {
    LayerKind kind = LayerKind::unlit;
    std::optional<TextureUse> texture;  // white if absent
    BlendFactor source = BlendFactor::one;
    BlendFactor destination = BlendFactor::zero;
    std::array<TimeExpression, 4> color;  // sRGB and alpha; 1 by default
    TimeExpression condition;             // drawn unless it gives 0
    AlphaTest alpha_test = AlphaTest::none;
    TimeExpression alpha_reference;  // 0.5 by default
    std::vector<UvStep> uv_steps;    // in order, after the texture's own uv_transform
    bool vertex_color = false;       // multiplies by it
    bool writes_depth = true;
    std::uint8_t channel_mask = 0xF;  // bit 0 to 3: writes red, green, blue, alpha
};

// Colours are sRGB, as artists pick them, and multiply the texture of their role; vertex colours multiply the base.
struct Material {
    std::string name;
    bool hidden = false;  // shadow and collision hulls: kept, but not drawn
    bool unlit = false;   // light is already in the colours
    Sides sides = Sides::front;
    // Empty where a format does not say: the alpha of the base colour and of the textures then decides.
    std::optional<AlphaMode> alpha_mode;
    float alpha_cutoff = 0.5F;

    Vec4 base_color{1};
    Vec3 specular{0};
    Vec3 emissive{0};
    float shininess = 16;  // the Blinn-Phong exponent
    std::optional<float> metallic;
    std::optional<float> roughness;

    // Every image under its role: what `kiln info` lists and exporters write. The first of each role is drawn.
    std::vector<TextureUse> slots;
    // If there are any, these are drawn instead, in order. A `surface` layer draws the factors and the slots, except
    // for slots whose image another layer draws.
    std::vector<Layer> layers;
    std::vector<LookupTable> tables;
};

// The first slot of that role, or null.
const TextureUse* find_slot(const Material& material, TextureRole role);
// As in JSON: "base_color".
std::string_view to_string(TextureRole role);
// False for roles whose texels are data, not sRGB colour.
bool holds_color(TextureRole role);

}  // namespace kiln
