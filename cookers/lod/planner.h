#pragma once

#include "cookers/lod/plan.h"

namespace kiln::lod {

// A quick estimate, from shape alone, of the cost of removing the point.
float estimate_cost(WorkMesh& mesh, std::uint32_t point);

// Finds the cheapest collapse of a point that the rules allow. It reads the fans of the point's neighbours, so the
// caller must have them to itself.
class Planner {
public:
    Planner(WorkMesh& mesh, const Rules& rules) : mesh_(mesh), rules_(rules) {}

    // If the plan costs more than `limit`, only its cost is set, and may be a lower bound.
    const Plan& plan(const Neighborhood& around, float limit);
    // Whether the last plan passed over a cheaper collapse that was not allowed.
    bool refused() const { return refused_; }

private:
    void work_out(const Neighborhood& around, const FanShape& shape, float to_beat, Plan& plan);
    bool spares_materials(const Neighborhood& around, Plan& plan) const;

    WorkMesh& mesh_;
    const Rules& rules_;
    std::array<Plan, 2> plans_;  // the best so far, and the one on trial
    bool refused_ = false;
};

}  // namespace kiln::lod
