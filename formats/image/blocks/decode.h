#pragma once

#include "formats/image/image.h"
#include "formats/image/texture.h"

namespace kiln {

// One two-dimensional image as 8-bit RGBA, with the values that a GPU samples before any sRGB curve: BC4 gives
// (r, 0, 0, 255) and BC5 (r, g, 0, 255). `blocks` holds surface_size() bytes, and any content is safe. Only ASTC
// decodes differently when `srgb` is set.
Image decode_surface(PixelFormat format, ByteSpan blocks, std::uint32_t width, std::uint32_t height, bool srgb = false);

// The stored bytes of one image of a texture.
ByteSpan surface_bytes(const Texture& texture, std::size_t level, std::uint32_t layer = 0, std::uint32_t face = 0);

Image decode_surface(const Texture& texture, std::size_t level, std::uint32_t layer = 0, std::uint32_t face = 0);

}  // namespace kiln
