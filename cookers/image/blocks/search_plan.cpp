#include "cookers/image/blocks/search_plan.h"

namespace kiln::blocks {
namespace {

// In the order of EncodeQuality.
constexpr std::array<SearchPlan, 3> search_plans = {{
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

}  // namespace

const SearchPlan& search_plan(EncodeQuality quality) {
    return search_plans[static_cast<std::size_t>(quality)];
}

}  // namespace kiln::blocks
