#pragma once

#include "formats/material_terms.h"
#include "formats/pack/layout.h"
#include "formats/pixel_format.h"

namespace kiln::pack {

inline constexpr ChunkKind texture_info_chunk{four_cc("TINF")};
// One for each level, largest first, top row first: every face of layer 0, then of layer 1, and so on.
inline constexpr ChunkKind mip_chunk{four_cc("MIPS")};

// What the texels mean.
enum class TextureContent : std::uint8_t {
    color,   // sRGB, with straight alpha unless `premultiplied`
    data,    // linear; a single value is in red
    normal,  // x and y in red and green, which points up the image; work z out from them
    count,
};

enum class TextureFilter : std::uint8_t { trilinear, bilinear, nearest, count };

// Where a sampled channel comes from, for formats that keep it elsewhere.
enum class Swizzle : std::uint8_t { red, green, blue, alpha, zero, one, count };

struct TextureInfo {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t layers = 1;  // more for an array or the frames of an animation
    std::uint8_t faces = 1;    // 6 for a cube map: +X, -X, +Y, -Y, +Z, -Z
    std::uint8_t levels = 1;
    PixelFormat format = PixelFormat::rgba8;
    TextureContent content = TextureContent::color;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    TextureFilter filter = TextureFilter::trilinear;
    std::uint8_t anisotropy = 1;
    AlphaMode alpha = AlphaMode::opaque;  // what its alpha, or an opacity map's value, calls for
    std::uint8_t premultiplied = 0;
    std::uint8_t stand_in = 0;  // 1 if a source image was missing
    std::uint8_t reserved = 0;
    std::array<Swizzle, 4> swizzle = {Swizzle::red, Swizzle::green, Swizzle::blue, Swizzle::alpha};
    float psnr = 0;  // decibels, of level 0 against its uncompressed form; 0 if nothing was lost
};
static_assert(sizeof(TextureInfo) == 32);

}  // namespace kiln::pack
