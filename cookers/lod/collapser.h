#pragma once

#include "cookers/lod/planner.h"

namespace kiln::lod {

// A half-edge collapse, or the shrinking of a whole piece to one of its points.
struct Step {
    std::uint32_t from = 0;  // for a piece, any of its points but `to`
    std::uint32_t to = 0;
    std::uint64_t triangles = 0;  // removed, with copies counted
    float error = 0;
    float cost = 0;
};

// Points numbered from `first` up to but not including `last`.
struct Region {
    std::uint32_t first = 0;
    std::uint32_t last = no_index;

    bool holds(std::uint32_t point) const { return point >= first && point < last; }
    bool whole() const { return first == 0 && last == no_index; }
};

// Collapses points whose neighbours are all in one region. No triangle that it reads or writes can be written from
// another region, so regions may run side by side.
class Collapser {
public:
    Collapser(WorkMesh& mesh, const Rules& rules, Region region)
        : mesh_(mesh), planner_(mesh, rules), region_(region) {}

    // Removes the point if that costs at most `limit`, and otherwise brings its cost up to date. Returns false, having
    // done neither, if that would take more than the region.
    bool visit(std::uint32_t point, float limit, std::vector<Step>& steps);

    // Takes the removed triangles off the mesh's counts. No other region may be running.
    void settle();

private:
    void collapse(const Plan& plan, Step& step);
    void pass_on_witnesses(const Plan& plan);

    WorkMesh& mesh_;
    Planner planner_;
    Region region_;
    Neighborhood around_;
    std::array<std::uint32_t, max_kept_materials> kept_removed_{};
};

}  // namespace kiln::lod
