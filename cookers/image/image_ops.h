#pragma once

#include "cookers/image/evaluate.h"

// What each node of an image expression does to its evaluated inputs. These throw an Error for bad numbers.
namespace kiln {

// The node's number at `index`, which must lie in the range.
double op_number(const ImageExpression& node, std::size_t index, double least, double most);
std::uint32_t op_whole_number(const ImageExpression& node, std::size_t index, std::uint32_t least, std::uint32_t most);

// Filters as suits the use, with a check against the limit on pixels.
Raster resized(Raster input, std::uint32_t width, std::uint32_t height, const ImageUse& use,
               ResizeFilter filter = ResizeFilter::automatic);

// For nodes that treat each face or frame by itself.
Raster apply_image_op(const ImageExpression& node, Raster input, const ImageUse& use, Diagnostics& diagnostics);
Raster apply_image_op(const ImageExpression& node, Raster first, Raster second, const ImageUse& use);

// For nodes that change how many images there are.
bool changes_layout(ImageOp op);
RasterSet apply_layout_op(const ImageExpression& node, RasterSet input, const ImageUse& use);

}  // namespace kiln
