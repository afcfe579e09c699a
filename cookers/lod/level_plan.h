#pragma once

#include "cookers/lod/collapse_sequence.h"

namespace kiln::lod {

// Turns the options into the places where the sequence of collapses is cut.
class LevelPlan {
public:
    LevelPlan(const SimplifyInput& input, const LodOptions& options);

    bool wants_levels() const { return !limits_.empty(); }
    // How far the mesh must be simplified for the coarsest level.
    StopAt stop() const;
    // For levels 1 and up, how many collapses each comes after; ascending.
    std::vector<std::uint32_t> cuts(const CollapseSequence& sequence) const;
    void set_distances(std::span<LodLevel> coarser_levels) const;

private:
    const LodOptions& options_;
    double radius_ = 0;
    bool automatic_ = false;
    std::vector<StopAt> limits_;
};

}  // namespace kiln::lod
