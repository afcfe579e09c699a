#pragma once

#include "cookers/lod/moved_fan.h"
#include "cookers/lod/wedge_moves.h"

namespace kiln::lod {

// What holds for one round of collapses.
struct Rules {
    bool lock_border = false;
    float tear_weight = never;  // a torn texture counts as an error of this share of the triangles' size
    float typical_area = 0;     // of a fan, over the whole mesh as it now is
};

// One way to remove a point, worked out in full.
struct Plan {
    std::uint32_t target = no_index;
    Vec3 slide{0};
    float cost = never;
    float error = 0;  // a distance
    float lost_volume = 0;
    bool ends_material_here = false;  // only the whole mesh can tell whether the material has triangles elsewhere
    WedgeMoves moves;
    MovedFan moved;
    // Of the point itself, then of each blade's witness.
    std::array<Landing, max_fan + 4> landings;
};

}  // namespace kiln::lod
