#pragma once

#include <string_view>

#include "formats/image/containers/stored_layout.h"

// The stored form of DDS. After the headers come all levels of one face, largest first, then those of the next.
namespace kiln::dds {

constexpr std::uint32_t four_cc(std::string_view name) {
    std::uint32_t code = 0;
    for (std::size_t i = 0; i < 4; ++i) code |= std::uint32_t{static_cast<std::uint8_t>(name[i])} << (8 * i);
    return code;
}

struct Header {
    std::uint32_t magic = four_cc("DDS ");
    std::uint32_t size = 124;
    std::uint32_t flags = 0;
    std::uint32_t height = 0;
    std::uint32_t width = 0;
    std::uint32_t pitch = 0;  // the bytes of one row, or of level 0 for blocks
    std::uint32_t depth = 0;
    std::uint32_t level_count = 0;
    std::array<std::uint32_t, 11> reserved{};
    std::uint32_t format_size = 32;
    std::uint32_t format_flags = 0;
    std::uint32_t format_code = 0;
    std::uint32_t pixel_bits = 0;
    std::array<std::uint32_t, 4> masks{};
    std::uint32_t caps = 0;
    std::uint32_t shape = 0;
    std::array<std::uint32_t, 3> unused{};
};
static_assert(sizeof(Header) == 128);

inline constexpr std::uint32_t flags_required = 0x1007;
inline constexpr std::uint32_t flag_row_pitch = 0x8;
inline constexpr std::uint32_t flag_levels = 0x20000;
inline constexpr std::uint32_t flag_level_pitch = 0x80000;

inline constexpr std::uint32_t format_has_alpha = 0x1;
inline constexpr std::uint32_t format_alpha_only = 0x2;
inline constexpr std::uint32_t format_coded = 0x4;
inline constexpr std::uint32_t format_rgb = 0x40;
inline constexpr std::uint32_t format_luminance = 0x20000;

inline constexpr std::uint32_t caps_complex = 0x8;
inline constexpr std::uint32_t caps_texture = 0x1000;
inline constexpr std::uint32_t caps_levels = 0x400000;

inline constexpr std::uint32_t shape_cube = 0x200;
inline constexpr std::uint32_t shape_all_faces = 0xfc00;
inline constexpr std::uint32_t shape_volume = 0x200000;

// Follows the header when its format code is "DX10".
struct Dx10Header {
    std::uint32_t format = 0;
    std::uint32_t dimension = 3;  // 2 for 1D, 3 for 2D, 4 for a volume
    std::uint32_t flags = 0;
    std::uint32_t layers = 1;
    std::uint32_t alpha_mode = 0;
};
static_assert(sizeof(Dx10Header) == 20);

inline constexpr std::uint32_t dx10_cube = 0x4;
inline constexpr std::uint32_t alpha_straight = 1;
inline constexpr std::uint32_t alpha_premultiplied = 2;
inline constexpr std::uint32_t alpha_opaque = 3;

// The writer takes the first row for a format. The typeless codes at the end are read as their unsigned twins.
inline constexpr auto dxgi_formats = std::to_array<FormatCode>({
    {28, 29, native_layout(PixelFormat::rgba8)},
    {71, 72, native_layout(PixelFormat::bc1)},
    {71, 72, native_layout(PixelFormat::bc1_cutout)},
    {74, 75, bc2_layout},
    {77, 78, native_layout(PixelFormat::bc3)},
    {80, 0, native_layout(PixelFormat::bc4)},
    {83, 0, native_layout(PixelFormat::bc5)},
    {98, 99, native_layout(PixelFormat::bc7)},
    {24, 0, masked_layout(4, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000})},
    {35, 0, masked_layout(4, {0xffff, 0xffff0000, 0, 0})},
    {49, 0, rg8_layout},
    {56, 0, masked_layout(2, {0xffff, 0xffff, 0xffff, 0})},
    {61, 0, grey8_layout},
    {65, 0, masked_layout(1, {0, 0, 0, 0xff})},
    {85, 0, rgb565_layout},
    {86, 0, masked_layout(2, {0x7c00, 0x3e0, 0x1f, 0x8000})},
    {87, 91, bgra8_layout},
    {88, 93, masked_layout(4, {0xff0000, 0xff00, 0xff, 0})},
    {115, 0, masked_layout(2, {0xf00, 0xf0, 0xf, 0xf000})},
    {27, 0, native_layout(PixelFormat::rgba8)},
    {70, 0, native_layout(PixelFormat::bc1)},
    {73, 0, bc2_layout},
    {76, 0, native_layout(PixelFormat::bc3)},
    {79, 0, native_layout(PixelFormat::bc4)},
    {82, 0, native_layout(PixelFormat::bc5)},
    {97, 0, native_layout(PixelFormat::bc7)},
});

}  // namespace kiln::dds
