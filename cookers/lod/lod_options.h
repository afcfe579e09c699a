#pragma once

#include <cstdint>
#include <vector>

namespace kiln {

inline constexpr std::uint32_t max_lod_levels = 32;

// The lists describe levels 1, 2 and so on; level 0 is always the full mesh. If `triangles` or `errors` is given, it
// replaces `count` and `ratio`; with both, a level ends at whichever limit comes first.
struct LodOptions {
    std::uint32_t count = 0;  // of levels, including level 0; 0 for as many as are of use
    double ratio = 0.5;       // of each level's triangles to those of the level before
    std::vector<std::uint32_t> triangles;
    std::vector<double> errors;     // model units
    std::vector<double> distances;  // model units; levels past the list get theirs from `pixel_error`
    double pixel_error = 1;         // in a view 1080 pixels and 60 degrees high
    bool geomorph = true;
    bool lock_border = false;  // open edges stay as they are, so that tiles still meet
    bool progressive = false;  // keep every collapse
};

}  // namespace kiln
