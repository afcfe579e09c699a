#include "cookers/image/blocks/search_plan.h"

namespace kiln::blocks {
namespace {

constexpr SearchPlan fast_plan = {
    .bc1 = {.starts = 1, .rounds = 1},
    .bc4 = {.starts = 1, .rounds = 1},
    .bc7 = {.partitions = 8, .variants = {{1, 1, 1, 1, 1, 1, 1, 0, 0, 1}}, .good_enough = 24, .reach = 0.4F},
};

constexpr SearchPlan normal_plan = {
    .bc1 = {.starts = 1, .rounds = 2, .both_orders = true},
    .bc4 = {.starts = 2, .rounds = 1},
    .bc7 = {.partitions = 24, .variants = {{1, 1, 1, 1, 1, 1, 1, 0, 0, 1}}, .good_enough = 12, .reach = 0.75F},
};

constexpr SearchPlan best_plan = {
    .bc1 = {.starts = 12, .rounds = 2, .nudges = 3, .both_orders = true},
    .bc1_three_colors = true,
    .bc4 = {.starts = 16, .rounds = 2, .nudges = 4, .both_orders = true},
    .bc4_six_values = true,
    .bc7 = {.partitions = 64,
            .variants = {{4, 4, 4, 1, 1, 8, 8, 4, 4, 8}},
            .good_enough = 0,
            .reach = 1.6F,
            .luck = 0.9F,
            .effort = {.starts = 1, .rounds = 1, .both_orders = true},
            .polish_reach = 1.15F,
            .polish_effort = {.starts = 7, .rounds = 2, .nudges = 2, .both_orders = true}},
};

}  // namespace

const SearchPlan& search_plan(EncodeQuality quality) {
    return quality == EncodeQuality::fast ? fast_plan : quality == EncodeQuality::normal ? normal_plan : best_plan;
}

}  // namespace kiln::blocks
