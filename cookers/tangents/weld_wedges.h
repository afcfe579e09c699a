#pragma once

#include "cookers/tangents/tangents.h"

namespace kiln {

// For each wedge, the first one with the same position, normal and UV.
std::vector<std::uint32_t> first_equal_wedges(const TangentInput& input);

}  // namespace kiln
