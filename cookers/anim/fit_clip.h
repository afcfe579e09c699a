#pragma once

#include "cookers/anim/key_grid.h"
#include "cookers/anim/rig.h"

namespace kiln::anim {

// One clip's own tables, before it shares them with the others.
struct FittedClip {
    pack::Clip info;  // with no text, and no events
    std::vector<float> times;
    std::vector<std::uint32_t> nodes;
    std::vector<EncodedTrack> tracks;  // with their targets, in stored order
    bool within_limit = true;
};

// Gives each limb a share of `largest_error` (model units), encodes its tracks, plays the result with the runtime,
// and narrows the shares above any limb that is out by more, until none is.
FittedClip fit_clip(const Rig& rig, const Clip& clip, double largest_error);

}  // namespace kiln::anim
