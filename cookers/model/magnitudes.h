#pragma once

#include <algorithm>
#include <span>

#include "formats/base/diagnostics.h"
#include "formats/scene/vectors.h"

// A valid scene's numbers are each small enough to square, but their products need not be.
namespace kiln::meshing {

inline bool is_usable(Vec3 v) {
    constexpr float largest = 2e18F;
    return std::abs(v.x) <= largest && std::abs(v.y) <= largest && std::abs(v.z) <= largest;
}

inline bool is_usable(const Mat4& m) {
    return is_usable(Vec3(m[0])) && is_usable(Vec3(m[1])) && is_usable(Vec3(m[2])) && is_usable(Vec3(m[3]));
}

inline bool all_usable(std::span<const Vec3> points) {
    return std::ranges::all_of(points, [](Vec3 point) { return is_usable(point); });
}

inline void require_usable(std::span<const Vec3> points) {
    if (all_usable(points)) return;
    fail({}, "model-too-large",
         "the model's transforms carry it more than 1e18 units from the origin; check its scale");
}

}  // namespace kiln::meshing
