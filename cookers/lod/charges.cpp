#include "cookers/lod/charges.h"

#include <algorithm>

namespace kiln::lod {
namespace {

using ThreeWedges = std::array<std::uint32_t, 3>;

template <class Vector>
inline float length_squared(const Vector& vector) {
    return glm::dot(vector, vector);
}

float squared_distance_to_segment(const Vec3& point, const Vec3& segment) {
    const float along = glm::dot(point, segment) / (length_squared(segment) + 1e-30F);
    return length_squared(point - segment * std::clamp(along, 0.0F, 1.0F));
}

// The squared gap between a wedge's value and the blend of three others'.
template <class Value>
inline float blend_gap(std::span<const Value> values, std::uint32_t wedge, const ThreeWedges& others,
                       const Vec3& blend) {
    if (values.empty()) return 0;
    const Value own = values[wedge];
    const float gap = length_squared((values[others[0]] - own) * blend.x + (values[others[1]] - own) * blend.y +
                                     (values[others[2]] - own) * blend.z);
    return gap < 1e6F ? gap : 1e6F;  // also for NaN
}

// The squared gap in UVs, as a share of the squared distances to the three others'.
inline float uv_stretch(std::span<const Vec2> uvs, std::uint32_t wedge, const ThreeWedges& others, const Vec3& blend) {
    if (uvs.empty()) return 0;
    float spokes = 1e-20F;
    for (const std::uint32_t other : others) spokes += length_squared(uvs[other] - uvs[wedge]);
    const float stretch = blend_gap(uvs, wedge, others, blend) / spokes;
    return stretch < 1 ? stretch : 1;
}

}  // namespace

void Charges::raise_error(float distance_squared) {
    plan_.error = std::max(plan_.error, std::sqrt(distance_squared));
}

ThreeWedges Charges::moved_wedges(std::uint32_t blade, const WedgeMove& move) const {
    const Blade& sides = around_.fan[blade];
    const ThreeWedges& wedges = mesh_.triangles[sides.triangle].wedges;
    return {move.to, wedges[sides.next_side()], wedges[sides.previous_side()]};
}

// Measures from points of the source, so that small errors cannot add up unseen, and so that thin parts, which have
// little area, still count.
void Charges::for_distance() {
    const Vec3& center = mesh_.position(around_.center);
    const std::uint32_t count = around_.fan.size() + 1;
    const auto witness = [&](std::uint32_t i) -> const Vec3& {
        return i == 0 ? center : mesh_.triangles[around_.fan[i - 1].triangle].witness;
    };
    float farthest = 0;
    if (plan_.moved.survivors().empty()) {
        // An ear is cut off, and its far edge remains.
        const Blade& ear = around_.fan[0];
        const Vec3& target = mesh_.position(plan_.target);
        const Vec3 edge = mesh_.position(ear.next == plan_.target ? ear.previous : ear.next) - target;
        for (std::uint32_t i = 0; i < count; ++i) {
            farthest = std::max(farthest, squared_distance_to_segment(witness(i) - target, edge));
        }
    } else {
        for (std::uint32_t first = 0; first < count; first += 4) {
            const std::array<Landing, 4> landings = plan_.moved.land(
                Lanes3::load(first, count, center, witness) - Lanes3::all(center), plan_.moved.survivors());
            for (std::uint32_t i = 0; i < 4; ++i) {
                plan_.landings[first + i] = landings[i];
                farthest = std::max(farthest, landings[i].distance_squared);
            }
        }
    }
    plan_.cost += weights::farthest * farthest * rules_.typical_area;
    plan_.error = std::sqrt(farthest);
}

// Borders and seams are lines on the surface, and a point that slides along one cuts its corner.
void Charges::for_outlines() {
    for (const Spoke& spoke : around_.spokes) {
        if (spoke.point == plan_.target || !(spoke.border() || spoke.seam)) continue;
        const Vec3 outline = from_center(spoke.point) - plan_.slide;
        const float cut = squared_distance_to_segment(-plan_.slide, outline);
        const float area = length_squared(outline) + length_squared(plan_.slide);
        plan_.cost += spoke.border() ? cut * (weights::border * area + weights::farthest * rules_.typical_area)
                                     : cut * weights::seam * area;
        raise_error(cut);
    }
}

void Charges::for_attributes() {
    if (plan_.moved.survivors().empty()) return;
    const WedgeMoves& moves = plan_.moves;
    for (const WedgeMove& move : moves) {
        if (move.tears && rules_.tear_weight == never) {
            plan_.cost = never;
            return;
        }
        const auto shares_chart = [&](const WedgeMove& other) { return mesh_.same_chart(other.from, move.from); };
        if (std::none_of(moves.begin(), &move, shares_chart)) for_chart(move);
        for_shading(move);
    }
}

// How far the texture slides: the gap between the point's UV and what the triangles that take its place blend to
// there. A slight, smooth stretch is hard to see, so the weight rises with the gap's share of the triangles' size.
void Charges::for_chart(const WedgeMove& move) {
    if (mesh_.input.uv0.empty() && mesh_.input.uv1.empty()) return;
    ShortList<std::uint32_t, max_fan> blades;
    float area = 0;
    for (const std::uint32_t blade : plan_.moved.survivors()) {
        if (!around_.one_wedge && !mesh_.same_chart(mesh_.wedge(around_.fan[blade]), move.from)) continue;
        blades.push_back(blade);
        area += plan_.moved.area(blade);
    }
    if (blades.empty()) return;

    float slide = 0;
    if (move.tears) {
        slide = rules_.tear_weight * rules_.tear_weight * area;
    } else {
        const bool whole_fan = blades.size() == plan_.moved.survivors().size();
        const std::uint32_t nearest = (whole_fan ? plan_.landings[0] : plan_.moved.land(Lanes3{}, blades)[0]).blade;
        const ThreeWedges others = moved_wedges(nearest, move);
        const Vec3 blend = plan_.moved.blend_at_center(nearest);
        const float stretch = std::max(uv_stretch(mesh_.input.uv0, move.from, others, blend),
                                       uv_stretch(mesh_.input.uv1, move.from, others, blend));
        const float spokes = length_squared(plan_.slide) + length_squared(from_center(around_.fan[nearest].next)) +
                             length_squared(from_center(around_.fan[nearest].previous));
        slide = spokes * stretch * std::min(weights::uv_slide + weights::uv_stretch * stretch, 1.0F);
    }
    plan_.cost += slide * area / 6;
    raise_error(slide);
}

// Gaps in normal and colour count as distances, in shares of the size of the triangles that show them.
void Charges::for_shading(const WedgeMove& move) {
    float area = 0;
    for (const std::uint32_t blade : plan_.moved.survivors()) {
        if (around_.one_wedge || mesh_.wedge(around_.fan[blade]) == move.from) area += plan_.moved.area(blade);
    }
    // At a hard edge, a wedge is compared with its successor alone.
    const std::uint32_t nearest = plan_.landings[0].blade;
    const ThreeWedges others = moved_wedges(nearest, move);
    const Vec3 blend = around_.one_wedge ? plan_.moved.blend_at_center(nearest) : Vec3(1, 0, 0);
    const float turn = blend_gap(mesh_.input.normals, move.from, others, blend);
    const float tint = weights::color * blend_gap(mesh_.input.colors, move.from, others, blend) * area;
    plan_.cost += (tint + (weights::normal + weights::crease * turn) * turn * area) * area / 6;
    raise_error(tint);
}

// Charges for the pose in which the collapse does most harm, beyond what it does at rest. The drift is from the point
// to the spot that stands for it on the moved triangles.
void Charges::for_poses(const FanShape& at_rest) {
    if (plan_.moved.survivors().empty()) return;
    const Blade& blade = around_.fan[plan_.landings[0].blade];
    const Vec3 blend = plan_.moved.blend_at_center(plan_.landings[0].blade);
    const auto drift = [&](auto position) {
        const Vec3 center = position(around_.center);
        return length_squared((position(plan_.target) - center) * blend.x + (position(blade.next) - center) * blend.y +
                              (position(blade.previous) - center) * blend.z);
    };
    const float drift_at_rest = drift([&](std::uint32_t point) { return mesh_.position(point); });
    const float cost_at_rest = at_rest.cost(plan_.slide);

    const std::size_t pose_count = mesh_.input.poses.size();
    float more_cost = 0;
    float more_drift = 0;
    for (std::size_t pose = 0; pose < pose_count; ++pose) {
        const auto position = [&](std::uint32_t point) -> const Vec3& {
            return mesh_.posed[point * pose_count + pose];
        };
        const Vec3 center = position(around_.center);
        const FanShape posed(around_.fan, center, mesh_.points[around_.center].lost_volume, position);
        more_cost = std::max(more_cost, posed.cost(position(plan_.target) - center) - cost_at_rest);
        more_drift = std::max(more_drift, drift(position) - drift_at_rest);
    }
    plan_.cost += more_cost + more_drift * (weights::farthest * rules_.typical_area + at_rest.area() / 6);
    raise_error(plan_.error * plan_.error + more_drift);
}

}  // namespace kiln::lod
