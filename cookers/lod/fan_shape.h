#pragma once

#include "cookers/lod/lanes.h"
#include "cookers/lod/weights.h"
#include "cookers/lod/work_mesh.h"

namespace kiln::lod {

// The geometry of a point's triangles, and the cost of sliding the point: the squared distance, summed over area, by
// which the surface moves. As in Lindstrom and Turk, "Fast and Memory Efficient Polygonal Simplification" (1998), it
// is measured from the present triangles and counts the change of volume. Giving back volume lost earlier is cheaper.
class FanShape {
public:
    // Four blades, from the center. Spare lanes are zero.
    struct Blades {
        Lanes3 next, previous;
        Lanes3 normal;  // as long as twice the area
    };

    // position(point) gives a reference to where a point is, at rest or in a pose.
    template <class Position>
    FanShape(const Fan& fan, const Vec3& center, float lost_volume, Position position) : lost_volume_(lost_volume) {
        const auto next = [&](std::uint32_t i) -> const Vec3& { return position(fan[i].next); };
        const auto previous = [&](std::uint32_t i) -> const Vec3& { return position(fan[i].previous); };
        Lanes3 squares{};
        Lanes3 products{};
        Lanes3 normals{};
        Lanes lengths{};
        for (std::uint32_t first = 0; first < fan.size(); first += 4) {
            Blades& four = blades_[first / 4];
            four.next = Lanes3::load(first, fan.size(), center, next) - Lanes3::all(center);
            four.previous = Lanes3::load(first, fan.size(), center, previous) - Lanes3::all(center);
            four.normal = four.next.cross(four.previous);
            const Lanes length = square_roots(four.normal.squared()) + 1e-18F;
            const Lanes3 unit = four.normal * (1 / length);
            squares = squares + four.normal * unit;
            products = products + four.normal * unit.rotated();
            normals = normals + four.normal;
            lengths += length;
        }
        squares_ = squares.sum();
        products_ = products.sum();
        normal_ = normals.sum();
        area_ = sum_of(lengths) / 2;
    }

    static FanShape at_rest(const WorkMesh& mesh, std::uint32_t point, const Fan& fan) {
        return {fan, mesh.position(point), mesh.points[point].lost_volume,
                [&](std::uint32_t other) -> const Vec3& { return mesh.position(other); }};
    }

    Lanes costs(const Lanes3& slides) const {
        const Lanes spread =
            Lanes3::all(squares_).dot(slides * slides) + 2 * Lanes3::all(products_).dot(slides * slides.rotated());
        const Lanes volume = weights::lost_volume * lost_volume_ - slides.dot(Lanes3::all(normal_)) * (1.0F / 6);
        const Lanes length = slides.squared();
        // The factors are those of a displacement that falls evenly from the point to the fan's rim.
        return weights::spread / 12 * greatest(spread, Lanes{}) + weights::volume * 1.5F / area_ * volume * volume +
               weights::edge_length * length * length;
    }
    float cost(const Vec3& slide) const { return costs(Lanes3::all(slide))[0]; }

    float volume_lost_by(const Vec3& slide) const { return -glm::dot(slide, normal_) / 6; }
    float area() const { return area_; }
    // The sum of the blades'.
    const Vec3& normal() const { return normal_; }
    const Blades& blades(std::uint32_t first) const { return blades_[first / 4]; }

private:
    Vec3 squares_;   // xx, yy and zz of the sum of the planes' quadrics
    Vec3 products_;  // xy, yz and zx
    Vec3 normal_;
    float area_;
    float lost_volume_;
    std::array<Blades, max_fan / 4> blades_;
};

}  // namespace kiln::lod
