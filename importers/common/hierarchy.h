#pragma once

#include <span>
#include <vector>

#include "formats/scene/vectors.h"

namespace kiln {

struct ParentsFirst {
    std::vector<std::uint32_t> order;      // the items, each after its parent, and otherwise as they came
    std::vector<std::uint32_t> positions;  // for each item, its place in `order`
    std::vector<std::uint32_t> loops;      // one item of each cycle, placed as if it had no parent
};

// `parents` holds, for each item, another item or no_index.
ParentsFirst sort_parents_first(std::span<const std::uint32_t> parents);

}  // namespace kiln
