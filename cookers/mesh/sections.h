#pragma once

#include "cookers/mesh/palettes.h"

namespace kiln::meshing {

// The index with all 16 bits set restarts a strip, and some APIs do not let that be turned off.
inline constexpr std::uint32_t most_16_bit_vertices = 0xFFFF;

// The part of a batch that becomes one mesh of the pack.
struct Section {
    std::vector<std::vector<std::uint32_t>> triangles;  // for each level
};

Section whole_batch(const Batch& batch);

// Cuts a batch into compact sections that 16-bit indices can address. A triangle stays in one section at all levels.
std::vector<Section> split_for_16_bits(const Batch& batch, const Palettes& palettes);

}  // namespace kiln::meshing
