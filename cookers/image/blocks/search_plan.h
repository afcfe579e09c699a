#pragma once

#include "cookers/image/blocks/bc7_methods.h"
#include "cookers/image/blocks/encode.h"
#include "cookers/image/blocks/line_format.h"

// What each quality tries. docs/texture-compression.md gives the speed and error that result.
namespace kiln::blocks {

struct Bc7Plan {
    std::size_t partitions;   // how many of the 64 are ranked, the most useful first
    PerMethod<int> variants;  // how many to keep of each method; 0 leaves the method out
    float good_enough;        // a block whose guess is below this looks at no further family
    float reach;              // a variant is fitted if its guess is below the block's error times this
    float luck;               // the share of a method's usual rounding error that this comparison leaves out
    LineEffort effort;
    float polish_reach;  // and fitted again, with more effort, if its error is below the block's times this
    LineEffort polish_effort;
};

struct SearchPlan {
    LineEffort bc1;
    bool bc1_three_colors;  // also for blocks with no transparent texel
    LineEffort bc4;
    bool bc4_six_values;  // also for blocks where they do not look promising
    Bc7Plan bc7;
};

const SearchPlan& search_plan(EncodeQuality quality);

}  // namespace kiln::blocks
