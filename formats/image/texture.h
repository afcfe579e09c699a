#pragma once

#include <vector>

#include "formats/base/bytes.h"
#include "formats/pixel_format.h"

namespace kiln {

// Pixels as a GPU takes them, top row first.
struct Texture {
    PixelFormat format = PixelFormat::rgba8;
    bool srgb = false;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t layers = 1;   // more for an array or the frames of an animation
    std::uint32_t faces = 1;    // 6 for a cube map: +X, -X, +Y, -Y, +Z, -Z
    std::vector<Bytes> levels;  // largest first; each holds every face of layer 0, then of layer 1, and so on
};

}  // namespace kiln
