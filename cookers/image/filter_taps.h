#pragma once

#include <cstdint>
#include <vector>

#include "formats/scene/image_expression.h"

namespace kiln {

// How much each input texel gives to each output texel, along one axis. Texel centres keep their places in the
// picture at any ratio, so nothing drifts.
struct FilterTaps {
    std::size_t count = 0;            // for each output; the last few may weigh nothing
    std::vector<std::int64_t> first;  // for each output, its first input, which may lie outside the image
    std::vector<float> weights;       // `count` for each output, adding up to 1
};

FilterTaps filter_taps(ResizeFilter filter, std::uint32_t input_size, std::uint32_t output_size);

}  // namespace kiln
