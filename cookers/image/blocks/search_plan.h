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

// In the order of EncodeQuality.
inline constexpr std::array<SearchPlan, 3> search_plans = {{
    {.bc1 = {.starts = 1, .rounds = 1},
     .bc1_three_colors = false,
     .bc4 = {.starts = 1, .rounds = 1},
     .bc4_six_values = false,
     .bc7 = {.starts = 1, .rounds = 1},
     .bc7_partitions = 16,
     .bc7_trials = {0, 1, 0, 0, 0, 1, 1, 0}},
    {.bc1 = {.starts = 1, .rounds = 2, .both_orders = true},
     .bc1_three_colors = false,
     .bc4 = {.starts = 4, .rounds = 1},
     .bc4_six_values = false,
     .bc7 = {.starts = 1, .rounds = 1},
     .bc7_partitions = 64,
     .bc7_trials = {0, 1, 0, 1, 1, 1, 1, 1}},
    {.bc1 = {.starts = 14, .rounds = 3, .nudges = 4, .both_orders = true},
     .bc1_three_colors = true,
     .bc4 = {.starts = 16, .rounds = 2, .nudges = 4, .both_orders = true},
     .bc4_six_values = true,
     .bc7 = {.starts = 4, .rounds = 2, .nudges = 1, .both_orders = true},
     .bc7_partitions = 64,
     .bc7_trials = {3, 8, 2, 6, 4, 4, 1, 6}},
}};

// Enough to tell which of several partitions or rotations deserves the plan's full effort.
inline constexpr LineEffort trial_effort = {.starts = 1, .rounds = 1};

}  // namespace kiln::blocks
