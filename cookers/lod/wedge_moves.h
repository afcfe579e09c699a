#pragma once

#include "cookers/lod/neighborhood.h"

namespace kiln::lod {

// What a collapse does with one wedge of the point that goes.
struct WedgeMove {
    std::uint32_t from;
    std::uint32_t to;
    bool tears;  // `to` is across a UV seam, so the texture jumps
};

using WedgeMoves = ShortList<WedgeMove, max_fan>;

// Finds a wedge of `target` for each wedge that keeps a triangle. False if one has none in its group, which is what
// holds the corners of material outlines in place.
bool match_wedges(const WorkMesh& mesh, const Neighborhood& around, std::uint32_t target, const Fan& target_fan,
                  WedgeMoves& moves);

}  // namespace kiln::lod
