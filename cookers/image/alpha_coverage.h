#pragma once

#include "cookers/image/raster.h"
#include "formats/material_terms.h"

// `channel` is where an 8-bit RGBA image has its opacity: 3, or 0 for an opacity map.
namespace kiln {

// `mask` if the values between clear and solid lie only along outlines, as in a cut-out with smooth edges.
AlphaMode classify_alpha(const Image& rgba, std::size_t channel);

// The share of texels that pass an alpha test.
double alpha_coverage(const Image& rgba, std::size_t channel, float cutoff);

// Rewrites the opacity of `rgba`, which was rounded from `level`, so that the share `coverage` passes, to the nearest
// texel. Clear and solid texels stay so. An opacity map gets the same value in red, green and blue.
void keep_alpha_coverage(Image& rgba, const Raster& level, std::size_t channel, float cutoff, double coverage);

}  // namespace kiln
