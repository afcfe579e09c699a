#pragma once

#include "formats/image/image.h"
#include "formats/pixel_format.h"

// ASTC's low-dynamic-range profile, through astcenc. Both directions run in parallel.
namespace kiln {

constexpr bool is_astc(PixelFormat format) {
    return format >= PixelFormat::astc4x4 && format <= PixelFormat::astc12x12;
}

// Blocks that are invalid or hold high dynamic range give magenta.
Image decode_astc(PixelFormat format, bool srgb, ByteSpan blocks, std::uint32_t width, std::uint32_t height);

// `effort` is astcenc's, from 0 to 100.
Bytes encode_astc(const Image& rgba, PixelFormat format, bool srgb, float effort);

}  // namespace kiln
