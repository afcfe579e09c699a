#pragma once

#include <cstdint>

// The words in which both the editable Material and the stored one are written. Packs store these numbers, so new
// values go at the end, before `count`.
namespace kiln {

enum class TextureRole : std::uint8_t {
    base_color,
    normal,  // tangent space, green pointing up the image
    height,  // the cooker turns it into a normal map
    specular,
    gloss,
    emissive,
    opacity,  // the image's alpha if it has any, else its grey; cooked into red
    lightmap,
    environment,
    roughness,
    metallic,
    occlusion,
    count,
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror, clamp_to_black, count };

// Where texture coordinates come from.
enum class Mapping : std::uint8_t {
    uv,
    sphere,            // OpenGL's sphere map, from the reflection in view space
    quake_reflection,  // Quake 3's `tcGen environment`
    cube_world,        // a cube map, by the reflection, fixed in the world
    cube_view,         // the same, fixed to the view
    count,
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend, count };

enum class Sides : std::uint8_t { front, both, back, count };

enum class BlendFactor : std::uint8_t {
    zero,
    one,
    source_color,
    one_minus_source_color,
    source_alpha,
    one_minus_source_alpha,
    destination_color,
    one_minus_destination_color,
    destination_alpha,
    one_minus_destination_alpha,
    source_alpha_saturate,
    count,
};

// Which pixels are kept, by comparing their alpha with a reference.
enum class AlphaTest : std::uint8_t { none, greater, greater_or_equal, less, count };

enum class LayerKind : std::uint8_t {
    unlit,    // texture times colour
    lit,      // the same, under diffuse light
    surface,  // the material's own factors and slots, fully lit
    count,
};

// A change to texture coordinates, with arguments a and b that may vary with time.
enum class UvOp : std::uint8_t {
    translate,     // (s + a, t + b)
    scale,         // (s * a, t * b)
    center_scale,  // the same about (0.5, 0.5)
    shear,         // (s + a * t, t + b * s) about (0.5, 0.5)
    rotate,        // by a whole turns about (0.5, 0.5): (s cos - t sin, s sin + t cos)
    count,
};

// A step of a postfix program that gives a number from the time.
enum class TimeOp : std::uint8_t {
    constant,  // pushes its value
    time,      // pushes seconds

    // These pop b, then a, and push a OP b. Comparisons give 0 or 1.
    add,
    subtract,
    multiply,
    divide,  // 0 if b is 0
    modulo,  // of both cut to integers; a divisor of 0 counts as 1
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    equal,
    not_equal,
    logical_and,
    logical_or,

    // These replace the top value. Waves have a period of 1.
    sine,      // -1 to 1
    triangle,  // 0, 1, 0, -1, 0
    square,    // 1, then -1
    sawtooth,  // 0 to 1
    table,     // looks it up in the table that the step's value numbers
    count,
};

// How many more values are on the stack after the step than before it.
constexpr int stack_change(TimeOp op) {
    return op <= TimeOp::time ? 1 : op < TimeOp::sine ? -1 : 0;
}

}  // namespace kiln
