#pragma once

#include <cmath>

#include "cookers/lod/weights.h"
#include "cookers/lod/work_mesh.h"

namespace kiln::lod {

// The squared distance, summed over area, by which the surface moves when a point slides to a neighbour. As in
// Lindstrom and Turk, "Fast and Memory Efficient Polygonal Simplification" (1998), it is measured from the present
// triangles and counts the change of volume. A slide that gives back volume lost earlier is cheaper.
class ShapeCost {
public:
    // position(point) gives the points of the fan, at rest or in a pose.
    template <class Position>
    ShapeCost(const Fan& fan, const Vec3& center, float lost_volume, Position position) : lost_volume_(lost_volume) {
        for (const Blade& blade : fan) {
            const Vec3 normal = glm::cross(position(blade.next) - center, position(blade.previous) - center);
            const float length = glm::length(normal) + 1e-18F;
            const Vec3 unit = normal * (1 / length);
            squares_ += normal * unit;
            products_ += normal * Vec3(unit.y, unit.z, unit.x);
            normal_ += normal;
            area_ += length / 2;
        }
        volume_weight_ = 1.5F * weights::volume / area_;  // as if the volume were a tent over the fan
    }

    float operator()(const Vec3& slide) const {
        const float spread =
            glm::dot(squares_, slide * slide) + 2 * glm::dot(products_, slide * Vec3(slide.y, slide.z, slide.x));
        const float total = volume_lost_by(slide) + weights::lost_volume * lost_volume_;
        const float length_squared = glm::dot(slide, slide);
        return weights::spread / 12 * std::max(spread, 0.0F) + volume_weight_ * total * total +
               weights::edge_length * length_squared * length_squared;
    }

    float volume_lost_by(const Vec3& slide) const { return -glm::dot(slide, normal_) * (1.0F / 6); }
    float area() const { return area_; }
    // As long as twice the area that the fan shows from that side.
    const Vec3& normal() const { return normal_; }

private:
    Vec3 squares_{0};   // xx, yy and zz of the sum of the planes' quadrics
    Vec3 products_{0};  // xy, yz and zx
    Vec3 normal_{0};
    float area_ = 0;
    float volume_weight_ = 0;
    float lost_volume_;
};

inline ShapeCost shape_cost_at_rest(const WorkMesh& mesh, std::uint32_t point, const Fan& fan) {
    return {fan, mesh.position(point), mesh.points[point].lost_volume,
            [&](std::uint32_t other) { return mesh.position(other); }};
}

}  // namespace kiln::lod
