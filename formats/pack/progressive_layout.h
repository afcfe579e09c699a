#pragma once

#include "formats/pack/layout.h"

// A model's collapses one by one, in optional chunks. They edit a triangle list of their own, which starts as level 0
// and uses the meshes' vertices.
namespace kiln::pack {

// Three 32-bit vertex numbers for each triangle. Within a draw the longest-lived come first, so it only ever loses
// its last.
inline constexpr ChunkKind progressive_indices_chunk{four_cc("PIDX")};

inline constexpr ChunkKind progressive_draws_chunk{four_cc("PDRW")};
struct ProgressiveDraw {
    std::uint32_t mesh = 0;
    std::uint32_t draw = 0;  // one of level 0, which gives the material and the palette
    Range indices;           // each draw's start where the previous draw's end
};
static_assert(sizeof(ProgressiveDraw) == 16);

// In the order that simplifies. Each one's edits and removals start where the previous one's end.
inline constexpr ChunkKind collapses_chunk{four_cc("PCOL")};
struct Collapse {
    std::uint32_t edits_end = 0;
    std::uint32_t removals_end = 0;
    float error = 0;  // model units, once it is done; never smaller than the one before
};
static_assert(sizeof(Collapse) == 12);

inline constexpr ChunkKind index_edits_chunk{four_cc("PEDT")};
struct IndexEdit {
    std::uint32_t index = 0;  // a place in the progressive indices
    std::uint32_t vertex = 0;
};
static_assert(sizeof(IndexEdit) == 8);

// For each removed triangle, the 32-bit number of the progressive draw that loses its last.
inline constexpr ChunkKind removals_chunk{four_cc("PREM")};

}  // namespace kiln::pack
