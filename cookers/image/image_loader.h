#pragma once

#include <functional>

#include "formats/image/image_set.h"
#include "formats/scene/image_expression.h"

namespace kiln {

// Gives the pixels of a `file` leaf, or of an `embedded` one. Cookers open and decode no file themselves.
using ImageLoader = std::function<ImageSet(const ImageExpression& leaf)>;

}  // namespace kiln
