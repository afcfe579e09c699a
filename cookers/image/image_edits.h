#pragma once

#include <span>

#include "cookers/image/texture_options.h"

// Turns settings into nodes of an image expression. The three stages come in this order, and between them the cooker
// looks at the picture.
namespace kiln {

// The other files that `image` is the first of: numbered frames, or the faces of a cube.
ImageExpression with_sibling_images(ImageExpression image, const ImageEdits& edits);

// Channels, crop, flips and turns.
ImageExpression with_rearranging_edits(ImageExpression image, const ImageEdits& edits);

// Frames, projections, size and normals. `from_heights` replaces ImageEdits::normal_map.
ImageExpression with_filtering_edits(ImageExpression image, const ImageEdits& edits, bool from_heights);

// `triangles` is as in TextureRequest::islands.
ImageExpression with_islands_bled(ImageExpression image, std::span<const float> triangles, bool only_atlases);

}  // namespace kiln
