#include "importers/common/hierarchy.h"

namespace kiln {

ParentsFirst sort_parents_first(std::span<const std::uint32_t> parents) {
    ParentsFirst sorted{.positions = std::vector<std::uint32_t>(parents.size(), no_index)};
    std::vector<bool> seen(parents.size());
    std::vector<std::uint32_t> chain;
    for (std::uint32_t start = 0; start < parents.size(); ++start) {
        std::uint32_t item = start;
        for (; item != no_index && !seen[item]; item = parents[item]) {
            seen[item] = true;
            chain.push_back(item);
        }
        if (item != no_index && sorted.positions[item] == no_index) sorted.loops.push_back(chain.back());
        for (; !chain.empty(); chain.pop_back()) {
            sorted.positions[chain.back()] = static_cast<std::uint32_t>(sorted.order.size());
            sorted.order.push_back(chain.back());
        }
    }
    return sorted;
}

}  // namespace kiln
