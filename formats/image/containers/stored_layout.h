#pragma once

#include <array>

#include "formats/base/diagnostics.h"
#include "formats/image/texture.h"

// What DDS and KTX2 share: the ways that a file can store pixels, and the checks on a texture's shape.
namespace kiln {

struct StoredLayout {
    enum class Kind : std::uint8_t { native, bc2, masked };
    Kind kind = Kind::native;
    PixelFormat format = PixelFormat::rgba8;  // what it is read as
    // For `masked`: a little-endian pixel, and the bits of R, G, B and A in it. Missing color is 0, missing alpha 255.
    std::uint32_t pixel_bytes = 0;
    std::array<std::uint32_t, 4> masks{};
    std::uint32_t row_alignment = 1;
};

constexpr StoredLayout native_layout(PixelFormat format) {
    return {.format = format};
}
constexpr StoredLayout masked_layout(std::uint32_t pixel_bytes, std::array<std::uint32_t, 4> masks) {
    return {.kind = StoredLayout::Kind::masked, .pixel_bytes = pixel_bytes, .masks = masks};
}
inline constexpr StoredLayout bc2_layout = {.kind = StoredLayout::Kind::bc2};
inline constexpr StoredLayout bgra8_layout = masked_layout(4, {0xff0000, 0xff00, 0xff, 0xff000000});
inline constexpr StoredLayout rg8_layout = masked_layout(2, {0xff, 0xff00, 0, 0});
inline constexpr StoredLayout grey8_layout = masked_layout(1, {0xff, 0xff, 0xff, 0});
inline constexpr StoredLayout rgb565_layout = masked_layout(2, {0xf800, 0x7e0, 0x1f, 0});

// One row of a container's format list. `srgb_code` is 0 for a format with no sRGB twin.
struct FormatCode {
    std::uint32_t linear_code;
    std::uint32_t srgb_code;
    StoredLayout layout;
};

// Null if the list lacks it.
const FormatCode* find_format_code(std::span<const FormatCode> list, std::uint32_t code);
const FormatCode* find_format_code(std::span<const FormatCode> list, PixelFormat format);

// Throws an Error unless the texture's size, layers and faces, with this many levels, are possible and within limits.
void check_texture_shape(const Texture& texture, std::uint32_t level_count, const Location& location);

// The bytes that a file spends on one image of a level.
std::size_t stored_size(const StoredLayout& layout, const Texture& texture, std::size_t level);
// Appends one such image to texture.levels[level], converted to layout.format.
void append_surface(const StoredLayout& layout, ByteSpan stored, std::size_t level, Texture& texture);

// Changes that a file can ask for and that blocks cannot take: a texture that needs any becomes RGBA8.
struct PixelFixes {
    std::string swizzle = "rgba";  // the source of each channel: r, g, b, a, 0 or 1
    bool premultiplied = false;
    bool mirror_x = false;
    bool mirror_y = false;
    bool operator==(const PixelFixes&) const = default;
};

void apply_pixel_fixes(const PixelFixes& fixes, Texture& texture);

}  // namespace kiln
