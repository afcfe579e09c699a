#pragma once

#include "cookers/mesh/batch.h"

namespace kiln::meshing {

struct Palettes {
    std::vector<std::vector<std::uint32_t>> bindings;  // of each palette, ascending; none unless the batch blends
    std::vector<std::vector<std::uint32_t>> chosen;    // for each level and triangle; empty if there is no choice

    std::uint32_t of(std::size_t level, std::uint32_t triangle) const {
        return chosen.empty() ? 0 : chosen[level][triangle];
    }
};

// The most bindings that any one triangle of the level needs at once.
std::size_t widest_triangle(const Batch& batch, std::size_t level);

// Shares the triangles of every level among few palettes, keeping each material in one if it fits. No triangle may
// be wider than `palette_size`.
Palettes choose_palettes(const Batch& batch, std::size_t palette_size);

}  // namespace kiln::meshing
