#pragma once

#include "cookers/lod/fan_shape.h"

namespace kiln::lod {

// Where a point is nearest to a fan.
struct Landing {
    std::uint32_t blade;
    float distance_squared;
};

// A point's triangles as they would be after a collapse. Positions are measured from where the point was.
class MovedFan {
public:
    // False if a triangle would turn over, face away from how it lay in the source, or lose all its width.
    bool lay_out(const WorkMesh& mesh, const Fan& fan, const FanShape& shape, std::uint32_t target, const Vec3& slide);

    bool makes_sliver() const { return makes_sliver_; }
    // The blades that the collapse does not remove.
    const ShortList<std::uint32_t, max_fan>& survivors() const { return survivors_; }
    float area(std::uint32_t blade) const { return fours_[blade / 4].area[blade % 4]; }

    // Where four points are nearest to the given blades.
    std::array<Landing, 4> land(const Lanes3& points, std::span<const std::uint32_t> blades) const;

    // The weights of the blade's three corners, the target first, near where the point was.
    Vec3 blend_at_center(std::uint32_t blade) const;

private:
    // Four triangles (0, a, b), from the target.
    struct Four {
        Lanes3 a, b, unit_normal;
        Lanes3 a_gradient, b_gradient;            // of the weights of a and b
        Lanes inverse_a, inverse_b, inverse_rim;  // of the squared lengths of the sides
        Lanes area;
    };

    Vec3 slide_{0};
    bool makes_sliver_ = false;
    ShortList<std::uint32_t, max_fan> survivors_;
    std::array<Four, max_fan / 4> fours_;
};

}  // namespace kiln::lod
