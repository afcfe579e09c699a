#pragma once

#include "formats/image/blocks/bc7_tables.h"

namespace kiln::blocks {

// Bit i is set if texel i is in the subset. Indexed by subsets - 1, subset and partition.
inline constexpr auto subset_texels = [] {
    std::array<std::array<std::array<std::int32_t, 64>, 3>, 3> table{};
    for (int subsets = 1; subsets <= 3; ++subsets) {
        for (int partition = 0; partition < 64; ++partition) {
            for (int i = 0; i < 16; ++i) table[subsets - 1][bc7::subset_of(subsets, partition, i)][partition] |= 1 << i;
        }
    }
    return table;
}();

// The two-subset partitions, by how often they win in photographs and game textures.
inline constexpr std::array<std::uint8_t, 64> partitions_by_use = {
    13, 0,  15, 1,  2,  14, 10, 19, 16, 21, 7,  6,  23, 3,  9,  20, 29, 22, 8,  17, 12, 11,
    25, 5,  26, 24, 18, 4,  32, 50, 61, 62, 60, 63, 33, 35, 51, 49, 30, 47, 59, 57, 27, 56,
    48, 58, 40, 43, 28, 31, 42, 41, 53, 52, 45, 55, 54, 46, 37, 36, 44, 38, 39, 34};

}  // namespace kiln::blocks
