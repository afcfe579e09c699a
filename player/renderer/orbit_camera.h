#pragma once

#include <span>

#include "player/renderer/view.h"

namespace kiln::player {

// Looks at `target` with +Y up. Angles are in degrees.
struct OrbitCamera {
    runtime::Float3 target{};
    float yaw = 35;    // 0 looks from +Z, and 90 from +X
    float pitch = 20;  // 90 looks from above
    float distance = 1;
    float vertical_fov = 35;

    runtime::Float3 eye() const;
    // Depth is fitted round `contents`.
    View view(const Viewport& viewport, const pack::Box& contents) const;

    // Aims at the centre of the box, from as near as shows all of `points`, or with none the whole box.
    void frame(const pack::Box& box, std::span<const runtime::Float3> points, float aspect);
    // Moves the target right and up, by fractions of the view's height.
    void pan(float right, float up);
};

runtime::Float3 center_of(const pack::Box& box);
float distance_between(const runtime::Float3& a, const runtime::Float3& b);

}  // namespace kiln::player
