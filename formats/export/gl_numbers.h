#pragma once

#include "formats/pack/model_layout.h"

// OpenGL's enumerants, which glTF and .vbo files both store.
namespace kiln::exporting {

inline constexpr std::uint32_t gl_triangles = 4;
inline constexpr std::uint32_t gl_triangle_strip = 5;
inline constexpr std::uint32_t gl_byte = 0x1400;
inline constexpr std::uint32_t gl_unsigned_short = 0x1403;
inline constexpr std::uint32_t gl_unsigned_int = 0x1405;
inline constexpr std::uint32_t gl_float = 0x1406;
inline constexpr std::uint32_t gl_array_buffer = 0x8892;
inline constexpr std::uint32_t gl_element_array_buffer = 0x8893;
inline constexpr std::uint32_t gl_nearest = 0x2600;
inline constexpr std::uint32_t gl_linear = 0x2601;
inline constexpr std::uint32_t gl_linear_mipmap_linear = 0x2703;
inline constexpr std::uint32_t gl_repeat = 0x2901;
inline constexpr std::uint32_t gl_clamp_to_edge = 0x812F;
inline constexpr std::uint32_t gl_mirrored_repeat = 0x8370;

// The integer types are in the same order in both.
constexpr std::uint32_t gl_type_of(pack::ComponentType type) {
    return type == pack::ComponentType::f32 ? gl_float : gl_byte + static_cast<std::uint32_t>(type);
}

}  // namespace kiln::exporting
