#pragma once

#include "formats/scene/mesh.h"

namespace kiln::meshing {

// Stored weights are whole numbers that sum to this.
inline constexpr std::uint32_t whole_weight = 65535;

// The points that lost influences. Each has its true weights less its stored ones, so that skinning with those
// gives how far it is out of place.
struct DroppedWeights {
    std::vector<Vec3> points;
    SkinWeights differences;
};

// Leaves each point its heaviest `most` joints, heaviest first, with weights that can be stored exactly. Joints become
// bindings, through `joint_bindings`; a point with no weight follows `own_binding`.
void limit_influences(Mesh& mesh, std::span<const std::uint32_t> joint_bindings, std::uint32_t own_binding,
                      std::uint32_t most, DroppedWeights& dropped);

bool has_unweighted_point(const Mesh& mesh);

}  // namespace kiln::meshing
