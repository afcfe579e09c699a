#pragma once

#include "cookers/lod/fan_distance.h"
#include "cookers/lod/shape_cost.h"
#include "cookers/lod/wedge_moves.h"

namespace kiln::lod {

// What holds for one round of collapses.
struct Rules {
    bool lock_border = false;
    float tear_weight = never;  // a torn texture counts as an error of this share of the triangles' size
    float typical_area = 0;     // of a fan, over the whole mesh as it now is
};

// One way to remove a point, worked out in full.
struct Plan {
    std::uint32_t target = no_index;
    float cost = never;
    float error = 0;  // a distance
    float lost_volume = 0;
    bool ends_kept_group_here = false;  // only the whole mesh can tell whether the group has triangles elsewhere
    WedgeMoves moves;
    Fan survivors;                                          // the blades that move to the target
    ShortList<FanDistance::Nearest, max_fan + 1> landings;  // on the survivors: of each blade's witness, then the point

    FanDistance::Nearest center_landing() const { return landings[landings.size() - 1]; }
};

// A quick lower bound on the cost of removing the point.
float least_cost(WorkMesh& mesh, std::uint32_t point);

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
    bool allows(const Spoke& spoke) const;
    bool lay_out_survivors(const ShapeCost& shape, Plan& plan);
    bool spares_kept_groups(Plan& plan) const;
    void charge_distance(Plan& plan) const;
    void charge_outlines(Plan& plan) const;
    void charge_chart(const WedgeMove& move, Plan& plan) const;
    void charge_shading(const WedgeMove& move, Plan& plan) const;
    void charge_attributes(Plan& plan) const;
    void charge_poses(const ShapeCost& shape, Plan& plan) const;
    void work_out(const ShapeCost& shape, float to_beat, Plan& plan);

    WorkMesh& mesh_;
    const Rules& rules_;
    const Neighborhood* around_ = nullptr;
    std::array<Plan, 2> plans_;
    bool refused_ = false;
    Fan target_fan_;
    FanDistance surface_;  // of the survivors, from the target
};

}  // namespace kiln::lod
