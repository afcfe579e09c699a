#pragma once

#include "cookers/image/blocks/encode.h"
#include "cookers/image/blocks/line_format.h"

// What each quality tries. docs/texture-compression.md gives the speed and error that result.
namespace kiln::blocks {

struct SearchPlan {
    LineEffort bc1;
    bool bc1_three_colors;  // also for blocks with no transparent texel
    LineEffort bc4;
    bool bc4_six_values;  // also for blocks with no value near 0 or 255
    LineEffort bc7;
    int bc7_partitions;             // how many of the 64 are ranked
    std::array<int, 8> bc7_trials;  // by mode: how many partitions or rotations to try; 0 skips the mode
};

inline constexpr int most_bc7_trials = 8;

const SearchPlan& search_plan(EncodeQuality quality);

// Enough to tell which of several partitions or rotations deserves the plan's full effort.
inline constexpr LineEffort trial_effort = {.starts = 1, .rounds = 1};

}  // namespace kiln::blocks
