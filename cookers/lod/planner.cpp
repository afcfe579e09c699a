#include "cookers/lod/planner.h"

#include <algorithm>
#include <utility>

namespace kiln::lod {
namespace {

constexpr float least_turn_cosine = 0.2F;     // between a triangle's normals before and after one collapse
constexpr float least_facing_cosine = 0.05F;  // between its normal and the one that it had in the source
// Below these values of plumpness(), a triangle is too thin to make, and too thin to have a normal.
constexpr float sliver = 1e-4F;
constexpr float flat = 1e-10F;

float length_squared(const Vec3& vector) {
    return glm::dot(vector, vector);
}

float squared_distance_to_segment(const Vec3& point, const Vec3& segment) {
    const float along = glm::dot(point, segment) / (length_squared(segment) + 1e-30F);
    return length_squared(point - segment * std::clamp(along, 0.0F, 1.0F));
}

// Whether the angle between two vectors has a cosine above `cosine`, which is not negative.
bool within_angle(const Vec3& a, const Vec3& b, float cosine) {
    const float product = glm::dot(a, b);
    return product > 0 && product * product > cosine * cosine * length_squared(a) * length_squared(b);
}

// Twice the area over the sum of two squared sides, squared: 0 for a triangle on a line.
float plumpness(const Vec3& normal, const Vec3& a, const Vec3& b) {
    const float sides = length_squared(a) + length_squared(b);
    return length_squared(normal) / (sides * sides + 1e-36F);
}

// The squared gap between a wedge's value and the blend of three others'.
template <class Value>
float blend_gap(std::span<const Value> values, std::uint32_t wedge, const std::array<std::uint32_t, 3>& others,
                const Vec3& blend) {
    if (values.empty()) return 0;
    const Value own = values[wedge];
    const Value gap =
        (values[others[0]] - own) * blend.x + (values[others[1]] - own) * blend.y + (values[others[2]] - own) * blend.z;
    const float squared = glm::dot(gap, gap);
    return squared < 1e6F ? squared : 1e6F;  // also for NaN
}

// The squared gap in UVs, as a share of the squared distances to the three others'.
float uv_stretch(std::span<const Vec2> uvs, std::uint32_t wedge, const std::array<std::uint32_t, 3>& others,
                 const Vec3& blend) {
    if (uvs.empty()) return 0;
    float spokes = 1e-20F;
    for (const std::uint32_t other : others) spokes += glm::dot(uvs[other] - uvs[wedge], uvs[other] - uvs[wedge]);
    const float stretch = blend_gap(uvs, wedge, others, blend) / spokes;
    return stretch < 1 ? stretch : 1;
}

}  // namespace

float least_cost(WorkMesh& mesh, std::uint32_t point) {
    Fan fan;
    if (!mesh.gather(point, fan)) return never;
    const ShapeCost shape = shape_cost_at_rest(mesh, point, fan);
    const Vec3 center = mesh.position(point);
    float least = never;
    std::uint32_t ring = 0;
    for (const Blade& blade : fan) {
        least = std::min(least, shape(mesh.position(blade.next) - center));
        ring += blade.next - blade.previous;
    }
    if (ring == 0) return least;
    for (const Blade& blade : fan) least = std::min(least, shape(mesh.position(blade.previous) - center));
    return least;
}

const Plan& Planner::plan(const Neighborhood& around, float limit) {
    around_ = &around;
    const ShapeCost shape = shape_cost_at_rest(mesh_, around.center, around.fan);
    const Vec3 center = mesh_.position(around.center);
    ShortList<float, std::size_t{2} * max_fan> costs;
    for (const Spoke& spoke : around.spokes) {
        costs.push_back(allows(spoke) ? shape(mesh_.position(spoke.point) - center) : never);
    }

    Plan* best = plans_.data();
    Plan* trial = best + 1;
    best->cost = never;
    refused_ = false;
    for (;;) {
        float* next = std::min_element(costs.begin(), costs.end());
        if (*next >= best->cost) return *best;
        if (*next > limit) {
            best->cost = *next;
            return *best;
        }
        trial->target = around.spokes[static_cast<std::size_t>(next - costs.begin())].point;
        trial->cost = std::exchange(*next, never);
        work_out(shape, best->cost, *trial);
        refused_ |= trial->cost == never;
        if (trial->cost < best->cost) std::swap(best, trial);
    }
}

bool Planner::allows(const Spoke& spoke) const {
    if (around_->on_border) return spoke.border() && !rules_.lock_border;
    return true;
}

// Adds to the plan's cost, which starts as that of the shape. It may stop early once that reaches `to_beat`.
void Planner::work_out(const ShapeCost& shape, float to_beat, Plan& plan) {
    if (!lay_out_survivors(shape, plan)) {
        plan.cost = never;
        return;
    }
    charge_distance(plan);
    if (plan.cost >= to_beat) return;
    if (!mesh_.gather(plan.target, target_fan_) || !around_->keeps_topology(plan.target, target_fan_) ||
        !match_wedges(mesh_, *around_, plan.target, target_fan_, plan.moves) || !spares_kept_groups(plan)) {
        plan.cost = never;
        return;
    }
    if (around_->on_border || around_->on_seam) charge_outlines(plan);
    charge_attributes(plan);
    if (!mesh_.posed.empty() && plan.cost < to_beat) charge_poses(shape, plan);
    plan.lost_volume = shape.volume_lost_by(mesh_.position(plan.target) - mesh_.position(around_->center));
}

// False if a triangle would turn over, face away from how it lay in the source, or become a sliver.
bool Planner::lay_out_survivors(const ShapeCost& shape, Plan& plan) {
    const Vec3 center = mesh_.position(around_->center);
    const Vec3 target = mesh_.position(plan.target);
    plan.survivors.clear();
    surface_.clear();
    for (const Blade& blade : around_->fan) {
        if (blade.touches(plan.target)) continue;
        const Vec3 a = mesh_.position(blade.next);
        const Vec3 b = mesh_.position(blade.previous);
        const Vec3 before = glm::cross(a - center, b - center);
        const Vec3 after = glm::cross(a - target, b - target);
        const Vec3& facing = mesh_.triangles[blade.triangle].facing;
        const float plump_before = plumpness(before, a - center, b - center);
        const float plump_after = plumpness(after, a - target, b - target);
        if (plump_after < sliver && plump_after < plump_before) return false;
        if (plump_after > flat) {
            if (!within_angle(after, plump_before > flat ? before : shape.normal(), least_turn_cosine)) return false;
            if (facing != Vec3(0) && !within_angle(after, facing, least_facing_cosine)) return false;
        }
        plan.survivors.push_back(blade);
        surface_.add(a - target, b - target);
    }
    surface_.prepare();
    return true;
}

bool Planner::spares_kept_groups(Plan& plan) const {
    plan.ends_kept_group_here = false;
    if (around_->one_wedge && !plan.survivors.empty()) return true;
    for (const WedgeMove& move : plan.moves) {
        const std::uint32_t slot = mesh_.kept_slot(move.from);
        const auto in_group = [&](const Blade& blade) { return mesh_.kept_slot(mesh_.wedge(blade)) == slot; };
        if (slot == no_index || std::ranges::any_of(plan.survivors, in_group)) continue;
        plan.ends_kept_group_here = true;
        if (std::ranges::count_if(around_->fan, in_group) == mesh_.kept_triangles[slot]) return false;
    }
    return true;
}

// Measures from the source's own points, so that small errors cannot add up unseen, and thin parts, which have
// little area, still count.
void Planner::charge_distance(Plan& plan) const {
    const Vec3 target = mesh_.position(plan.target);
    float farthest = 0;
    plan.landings.clear();
    const auto land = [&](const Vec3& witness) {
        FanDistance::Nearest nearest = surface_.nearest(witness - target);
        if (plan.survivors.empty()) {
            // An ear is cut off, and its far edge remains.
            const Blade& ear = around_->fan[0];
            const Vec3 edge = mesh_.position(ear.next == plan.target ? ear.previous : ear.next) - target;
            nearest.distance_squared = squared_distance_to_segment(witness - target, edge);
        }
        plan.landings.push_back(nearest);
        farthest = std::max(farthest, nearest.distance_squared);
    };
    for (const Blade& blade : around_->fan) land(mesh_.triangles[blade.triangle].witness);
    land(mesh_.position(around_->center));
    plan.error = std::sqrt(farthest);
    plan.cost += farthest * weights::farthest * rules_.typical_area;
}

// Borders and seams are lines on the surface, and a point that slides along one cuts its corner.
void Planner::charge_outlines(Plan& plan) const {
    const Vec3 target = mesh_.position(plan.target);
    const Vec3 center = mesh_.position(around_->center) - target;
    for (const Spoke& spoke : around_->spokes) {
        if (spoke.point == plan.target || !(spoke.border() || spoke.seam)) continue;
        const Vec3 outline = mesh_.position(spoke.point) - target;
        const float cut = squared_distance_to_segment(center, outline);
        plan.cost += cut * (length_squared(outline) + length_squared(center)) *
                     (spoke.border() ? weights::border : weights::seam);
        plan.error = std::max(plan.error, std::sqrt(cut));
    }
}

// How far the texture slides: the gap between the point's UV and what the triangles that take its place blend to
// there. A smooth, slight stretch is hard to see, so the weight rises with the gap's share of the triangles' size.
void Planner::charge_chart(const WedgeMove& move, Plan& plan) const {
    const Vec3 center = mesh_.position(around_->center);
    const Vec3 from_target = center - mesh_.position(plan.target);
    FanDistance::Nearest nearest = around_->on_seam ? FanDistance::Nearest{no_index, never} : plan.center_landing();
    float area = 0;
    for (std::uint32_t i = 0; i < plan.survivors.size(); ++i) {
        if (around_->on_seam) {
            if (!mesh_.same_chart(mesh_.wedge(plan.survivors[i]), move.from)) continue;
            const float distance = surface_.distance_squared(i, from_target);
            if (distance < nearest.distance_squared) nearest = {i, distance};
        }
        area += surface_.area(i);
    }
    if (nearest.triangle == no_index) return;

    float slide = 0;
    if (move.tears) {
        slide = rules_.tear_weight * rules_.tear_weight * area;
    } else {
        const Blade& blade = plan.survivors[nearest.triangle];
        const std::array others{move.to, mesh_.wedge_at(blade, blade.next), mesh_.wedge_at(blade, blade.previous)};
        const Vec3 blend = surface_.weights(nearest.triangle, from_target);
        const float stretch = std::max(uv_stretch(mesh_.input.uv0, move.from, others, blend),
                                       uv_stretch(mesh_.input.uv1, move.from, others, blend));
        const float spokes = length_squared(from_target) + length_squared(mesh_.position(blade.next) - center) +
                             length_squared(mesh_.position(blade.previous) - center);
        slide = spokes * stretch * std::min(weights::uv_slide + weights::uv_stretch * stretch, 1.0F);
    }
    plan.cost += slide * area / 6;
    plan.error = std::max(plan.error, std::sqrt(slide));
}

// Gaps in normal and colour count as distances, in shares of the size of the triangles that show them.
void Planner::charge_shading(const WedgeMove& move, Plan& plan) const {
    float area = 0;
    for (std::uint32_t i = 0; i < plan.survivors.size(); ++i) {
        if (mesh_.wedge(plan.survivors[i]) == move.from) area += surface_.area(i);
    }
    std::array others{move.to, move.to, move.to};
    Vec3 blend(1, 0, 0);
    if (around_->one_wedge) {
        const std::uint32_t nearest = plan.center_landing().triangle;
        const Blade& blade = plan.survivors[nearest];
        others = {move.to, mesh_.wedge_at(blade, blade.next), mesh_.wedge_at(blade, blade.previous)};
        blend = surface_.weights(nearest, mesh_.position(around_->center) - mesh_.position(plan.target));
    }
    const float turn = blend_gap(mesh_.input.normals, move.from, others, blend);
    const float tint = weights::color * blend_gap(mesh_.input.colors, move.from, others, blend) * area;
    plan.cost += (tint + (weights::normal + weights::crease * turn) * turn * area) * area / 6;
    plan.error = std::max(plan.error, std::sqrt(tint));
}

void Planner::charge_attributes(Plan& plan) const {
    if (plan.survivors.empty()) return;
    for (const WedgeMove& move : plan.moves) {
        if (move.tears && rules_.tear_weight == never) {
            plan.cost = never;
            return;
        }
        const auto shares_chart = [&](const WedgeMove& other) {
            return !around_->on_seam || mesh_.same_chart(other.from, move.from);
        };
        if (move.tears || std::none_of(std::as_const(plan.moves).begin(), &move, shares_chart))
            charge_chart(move, plan);
        charge_shading(move, plan);
    }
}

// Charges for the pose in which the collapse does most harm, beyond what it does at rest.
void Planner::charge_poses(const ShapeCost& shape, Plan& plan) const {
    if (plan.survivors.empty()) return;
    const std::uint32_t nearest = plan.center_landing().triangle;
    const Blade& blade = plan.survivors[nearest];
    const Vec3 slide = mesh_.position(plan.target) - mesh_.position(around_->center);
    const Vec3 blend = surface_.weights(nearest, -slide);
    const auto drift = [&](auto position) {
        const Vec3 center = position(around_->center);
        return length_squared((position(plan.target) - center) * blend.x + (position(blade.next) - center) * blend.y +
                              (position(blade.previous) - center) * blend.z);
    };
    const float drift_at_rest = drift([&](std::uint32_t point) { return mesh_.position(point); });
    const float cost_at_rest = shape(slide);

    const std::size_t pose_count = mesh_.input.poses.size();
    float more_cost = 0;
    float more_drift = 0;
    for (std::size_t pose = 0; pose < pose_count; ++pose) {
        const auto position = [&](std::uint32_t point) { return mesh_.posed[point * pose_count + pose]; };
        const Vec3 center = position(around_->center);
        const ShapeCost posed(around_->fan, center, mesh_.points[around_->center].lost_volume, position);
        more_cost = std::max(more_cost, posed(position(plan.target) - center) - cost_at_rest);
        more_drift = std::max(more_drift, drift(position) - drift_at_rest);
    }
    plan.cost += more_cost + more_drift * (weights::farthest * rules_.typical_area + shape.area() / 6);
    plan.error = std::sqrt(plan.error * plan.error + more_drift);
}

}  // namespace kiln::lod
