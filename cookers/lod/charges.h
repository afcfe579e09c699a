#pragma once

#include "cookers/lod/plan.h"

namespace kiln::lod {

// Adds to a plan's cost and error each kind of harm that FanShape does not see. The plan's fan must be laid out.
class Charges {
public:
    Charges(const WorkMesh& mesh, const Rules& rules, const Neighborhood& around, Plan& plan)
        : mesh_(mesh), rules_(rules), around_(around), plan_(plan) {}

    // Comes first, because it sets the plan's landings.
    void for_distance();
    void for_outlines();
    // Needs the plan's moves.
    void for_attributes();
    void for_poses(const FanShape& at_rest);

private:
    void for_chart(const WedgeMove& move);
    void for_shading(const WedgeMove& move);
    void raise_error(float distance_squared);
    Vec3 from_center(std::uint32_t point) const { return mesh_.position(point) - mesh_.position(around_.center); }
    // The wedges that a blade will have, the target's first.
    std::array<std::uint32_t, 3> moved_wedges(std::uint32_t blade, const WedgeMove& move) const;

    const WorkMesh& mesh_;
    const Rules& rules_;
    const Neighborhood& around_;
    Plan& plan_;
};

}  // namespace kiln::lod
