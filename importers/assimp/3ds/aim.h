#pragma once

#include "formats/scene/scene.h"

namespace kiln::three_ds {

// A camera or spot light, which 3DS turns by giving it a point to face.
struct Aim {
    std::uint32_t node = 0;
    std::uint32_t target_node = no_index;
    Vec3 target{0};   // in the world, if there is no target node
    Keys<Vec3> roll;  // degrees, in x; never empty
};

// Turns the node to its target, at rest and throughout the clip, which has a track for every node in order.
void apply_aim(const Aim& aim, Scene& scene, Clip& clip);

}  // namespace kiln::three_ds
