#pragma once

#include <span>

#include "formats/image/image.h"

namespace kiln {

// Fills the space between UV islands with their nearest colours, so that no mip holds any background. `triangles` has
// three UV pairs for each, from 0 to 1. With `only_atlases`, only a flat background is filled, since any other
// paint may be shown by something else. Returns whether it filled the image.
bool bleed_islands(Image& image, std::span<const double> triangles, bool only_atlases);

}  // namespace kiln
