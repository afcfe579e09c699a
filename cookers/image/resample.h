#pragma once

#include "cookers/image/edges.h"
#include "formats/scene/image_expression.h"

namespace kiln {

struct ResampleOptions {
    ResizeFilter filter = ResizeFilter::automatic;
    Edges edges;
    bool weight_by_alpha = false;  // so that what cannot be seen tints nothing
};

// Filters the values as they are: put colour in linear light first.
Raster resample(Raster input, std::uint32_t width, std::uint32_t height, const ResampleOptions& options);

}  // namespace kiln
