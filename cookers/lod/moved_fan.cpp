#include "cookers/lod/moved_fan.h"

#include <algorithm>

namespace kiln::lod {
namespace {

constexpr float least_turn_cosine = 0.2F;     // between a triangle's normals before and after one collapse
constexpr float least_facing_cosine = 0.15F;  // between its normal and the one that it had in the source
// Between its normal and the whole fan's: one that starts above the first must stay above the second.
constexpr float smooth_cosine = 0.7F;
constexpr float fin_cosine = 0.4F;
// Below these values of plumpness(), a triangle is best avoided, too thin to make, and too thin to have a normal.
constexpr float sliver = 1e-4F;
constexpr float no_width = 1e-7F;
constexpr float no_area = 1e-10F;

inline Lanes inverse_of(Lanes value) {
    return 1 / (value + 1e-30F);
}

// Twice the area over the sum of two squared sides, all squared.
inline Lanes plumpness(Lanes normal_squared, Lanes sides_squared) {
    return normal_squared / (sides_squared * sides_squared + 1e-36F);
}

// Whether the angle to a unit vector has a cosine of at least `cosine`, which is positive. True for a zero vector.
inline IntLanes within_angle(const Lanes3& unit, const Lanes3& vector, float cosine) {
    const Lanes product = unit.dot(vector);
    return (product >= 0) & (product * product >= cosine * cosine * vector.squared());
}

inline Lanes to_segment_squared(const Lanes3& point, const Lanes3& segment, float inverse_length_squared) {
    const Lanes along = least(greatest(point.dot(segment) * inverse_length_squared, Lanes{}), all_lanes(1));
    return (point - segment * along).squared();
}

}  // namespace

bool MovedFan::lay_out(const WorkMesh& mesh, const Fan& fan, const FanShape& shape, std::uint32_t target,
                       const Vec3& slide) {
    slide_ = slide;
    makes_sliver_ = false;
    survivors_.clear();
    std::array<std::int32_t, max_fan + 4> survives;
    for (std::uint32_t i = 0; i < fan.size(); ++i) {
        survives[i] = fan[i].touches(target) ? 0 : -1;
        survivors_.push_back_if(survives[i] != 0, i);
    }
    std::fill_n(&survives[fan.size()], 4, 0);

    const Lanes3 fan_normal = Lanes3::all(shape.normal() / (glm::length(shape.normal()) + 1e-18F));
    const auto facing = [&](std::uint32_t i) -> const Vec3& { return mesh.triangles[fan[i].triangle].facing; };
    for (std::uint32_t first = 0; first < fan.size(); first += 4) {
        const FanShape::Blades& before = shape.blades(first);
        Four& four = fours_[first / 4];
        four.a = before.next - Lanes3::all(slide);
        four.b = before.previous - Lanes3::all(slide);
        const Lanes3 normal = four.a.cross(four.b);
        const Lanes length = square_roots(normal.squared());
        const Lanes inverse_length = 1 / (length + 1e-18F);
        four.unit_normal = normal * inverse_length;

        const Lanes plump_before =
            plumpness(before.normal.squared(), before.next.squared() + before.previous.squared());
        const Lanes plump_after = plumpness(normal.squared(), four.a.squared() + four.b.squared());
        // A triangle that had no normal is held to that of the whole fan.
        const IntLanes turns = plump_before > no_area
                                   ? ~within_angle(four.unit_normal, before.normal, least_turn_cosine)
                                   : four.unit_normal.dot(fan_normal) < 0;
        const IntLanes faces_away =
            ~within_angle(four.unit_normal, Lanes3::load(first, fan.size(), Vec3(0), facing), least_facing_cosine);
        // On a smooth patch, a thin triangle between three points of one arc would stand up like a fin.
        const IntLanes stands_up = within_angle(fan_normal, before.normal, smooth_cosine) &
                                   ~within_angle(four.unit_normal, fan_normal, fin_cosine);
        const IntLanes thins = plump_after < least(plump_before, all_lanes(no_width));
        const IntLanes counts{survives[first], survives[first + 1], survives[first + 2], survives[first + 3]};
        if (any_of(counts & (thins | ((plump_after > no_area) & (turns | faces_away | stands_up))))) return false;

        makes_sliver_ |= any_of(counts & (plump_after < least(plump_before, all_lanes(sliver))));
        four.area = length / 2;
        four.a_gradient = four.b.cross(four.unit_normal) * inverse_length;
        four.b_gradient = four.unit_normal.cross(four.a) * inverse_length;
        four.inverse_a = inverse_of(four.a.squared());
        four.inverse_b = inverse_of(four.b.squared());
        four.inverse_rim = inverse_of((four.b - four.a).squared());
    }
    return true;
}

std::array<Landing, 4> MovedFan::land(const Lanes3& points, std::span<const std::uint32_t> blades) const {
    const Lanes3 at = points - Lanes3::all(slide_);
    Lanes best = all_lanes(never);
    IntLanes nearest{};
    for (const std::uint32_t blade : blades) {
        const Four& four = fours_[blade / 4];
        const std::uint32_t lane = blade % 4;
        const Lanes3 a = Lanes3::all(four.a.lane(lane));
        const Lanes3 b = Lanes3::all(four.b.lane(lane));
        const Lanes s = at.dot(Lanes3::all(four.a_gradient.lane(lane)));
        const Lanes t = at.dot(Lanes3::all(four.b_gradient.lane(lane)));
        const Lanes height = at.dot(Lanes3::all(four.unit_normal.lane(lane)));
        const Lanes to_edges = least(
            least(to_segment_squared(at, a, four.inverse_a[lane]), to_segment_squared(at, b, four.inverse_b[lane])),
            to_segment_squared(at - a, b - a, four.inverse_rim[lane]));
        const Lanes distance = least(least(s, t), 1 - s - t) > 0 ? height * height : to_edges;
        nearest = distance < best ? IntLanes{} + static_cast<std::int32_t>(blade) : nearest;
        best = least(distance, best);
    }
    std::array<Landing, 4> landings;
    for (std::uint32_t i = 0; i < 4; ++i) landings[i] = {static_cast<std::uint32_t>(nearest[i]), best[i]};
    return landings;
}

Vec3 MovedFan::blend_at_center(std::uint32_t blade) const {
    const Four& four = fours_[blade / 4];
    const float a = -glm::dot(four.a_gradient.lane(blade % 4), slide_);
    const float b = -glm::dot(four.b_gradient.lane(blade % 4), slide_);
    const Vec3 blend = glm::max(Vec3(1 - a - b, a, b), 0.0F);
    return blend / (blend.x + blend.y + blend.z);
}

}  // namespace kiln::lod
