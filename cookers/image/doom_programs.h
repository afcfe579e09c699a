#pragma once

#include <span>

#include "formats/image/image.h"

// Doom 3's image programs, with the game's own arithmetic so that its art looks as it did. Every image is 8-bit RGBA,
// neighbours wrap round, and green points down. A second image is point-sampled to the size of the first.
namespace kiln::doom {

Image heightmap(const Image& heights, double scale);
Image add_normals(Image first, const Image& second);
Image smooth_normals(const Image& normals);
Image add(Image first, const Image& second);
Image scale(Image image, std::span<const double, 4> factors);
Image make_alpha(Image image);

}  // namespace kiln::doom
