#pragma once

#include "cookers/image/edges.h"
#include "formats/scene/image_expression.h"

// Normals are stored as n / 2 + 0.5, with red pointing right and green up the image.
namespace kiln {

// At a strength of 1, white stands this share of the image's longer side above black, at any resolution.
inline constexpr float unit_bump_height = 1.0F / 32;

// Red is the height. At a clamped edge the slope is taken from one side, so a ramp is exact up to its ends.
Raster normals_from_height(Raster heights, SlopeKernel kernel, float strength, Edges edges);

// Where blue is 0, as in a map that keeps only x and y, z is worked out from them.
Raster renormalized(Raster normals);

// Turns each detail normal by the rotation that takes straight out to the base normal: "Blending in Detail",
// Barré-Brisebois and Hill, 2012. Both have the same size.
Raster combined_normals(Raster base, Raster detail);

}  // namespace kiln
