#pragma once

#include "cookers/lod/simplify.h"

namespace kiln::lod {

// Collapsing stops soon after either is passed.
struct StopAt {
    std::uint64_t triangles = 0;  // with copies counted
    double error = 0;             // model units
};

// The collapses of a mesh, in the input's numbering.
struct CollapseSequence {
    CollapseHistory history;
    std::vector<std::uint64_t> triangles_left;     // after 0, 1, 2... collapses, with copies counted
    std::vector<std::uint32_t> point_replaced_by;  // as in the history, but for points
    std::vector<std::uint32_t> point_successors;
};

// The input must have a triangle. The order of collapses depends neither on `stop` nor on the number of threads.
CollapseSequence find_collapses(const SimplifyInput& input, bool lock_border, StopAt stop);

}  // namespace kiln::lod
