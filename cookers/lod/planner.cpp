#include "cookers/lod/planner.h"

#include <algorithm>
#include <utility>

#include "cookers/lod/charges.h"

namespace kiln::lod {
namespace {

// A neighbour is not worked out unless it could be this many times cheaper than the best so far.
constexpr float least_gain = 1.5F;
// Work on a plan stops once it costs this many times the limit.
constexpr float hopeless = 4;
constexpr std::uint32_t most_trials = 12;

// Borders, and seams while they may not tear, move only along themselves.
bool may_slide_along(const Neighborhood& around, const Spoke& spoke, const Rules& rules) {
    if (around.on_border) return spoke.border() && !rules.lock_border;
    return spoke.seam || rules.tear_weight != never;
}

}  // namespace

float estimate_cost(WorkMesh& mesh, std::uint32_t point) {
    Fan fan;
    if (!mesh.gather(point, fan)) return never;
    const FanShape shape = FanShape::at_rest(mesh, point, fan);
    float cheapest = never;
    for (std::uint32_t first = 0; first < fan.size(); first += 4) {
        const Lanes costs = least(shape.costs(shape.blades(first).next), shape.costs(shape.blades(first).previous));
        for (std::uint32_t i = first; i < std::min(first + 4, fan.size()); ++i)
            cheapest = std::min(cheapest, costs[i % 4]);
    }
    return cheapest;
}

// The cost of the shape is quick to find and is a lower bound, so few neighbours need working out in full.
const Plan& Planner::plan(const Neighborhood& around, float limit) {
    const FanShape shape = FanShape::at_rest(mesh_, around.center, around.fan);
    const Vec3& center = mesh_.position(around.center);
    const std::uint32_t count = around.spokes.size();
    const auto neighbor = [&](std::uint32_t i) -> const Vec3& { return mesh_.position(around.spokes[i].point); };
    std::array<float, std::size_t{2} * max_fan> bounds;
    for (std::uint32_t first = 0; first < count; first += 4) {
        const Lanes costs = shape.costs(Lanes3::load(first, count, center, neighbor) - Lanes3::all(center));
        for (std::uint32_t i = 0; i < 4; ++i) bounds[first + i] = costs[i];
    }
    for (std::uint32_t i = 0; i < count && (around.on_border || around.on_seam); ++i) {
        if (!may_slide_along(around, around.spokes[i], rules_)) bounds[i] = never;
    }

    Plan* best = plans_.data();
    Plan* trial = best + 1;
    best->cost = never;
    refused_ = false;
    for (std::uint32_t trials = 0; trials < most_trials; ++trials) {
        std::uint32_t next = 0;
        float bound = never;
        for (std::uint32_t i = 0; i < count; ++i) {
            next = bounds[i] < bound ? i : next;
            bound = std::min(bound, bounds[i]);
        }
        if (bound * least_gain >= best->cost) break;
        // After a refusal the next bound says little, and the point would be visited once for each neighbour.
        if (bound > limit && !refused_) {
            best->cost = bound;
            break;
        }
        trial->target = around.spokes[next].point;
        trial->slide = neighbor(next) - center;
        trial->cost = std::exchange(bounds[next], never);
        work_out(around, shape, std::min(best->cost, limit * hopeless), *trial);
        refused_ |= trial->cost == never;
        if (trial->cost < best->cost) std::swap(best, trial);
    }
    return *best;
}

// Adds to the plan's cost, which starts as that of the shape. It may stop early once that passes `to_beat`.
void Planner::work_out(const Neighborhood& around, const FanShape& shape, float to_beat, Plan& plan) {
    if (!plan.moved.lay_out(mesh_, around.fan, shape, plan.target, plan.slide)) {
        plan.cost = never;
        return;
    }
    if (plan.moved.makes_sliver())
        plan.cost += weights::sliver * glm::dot(plan.slide, plan.slide) * glm::dot(plan.slide, plan.slide);
    Charges charge(mesh_, rules_, around, plan);
    charge.for_distance();
    if (around.on_border || around.on_seam) charge.for_outlines();
    if (plan.cost > to_beat) return;

    Fan target_fan;
    if (!mesh_.gather(plan.target, target_fan) ||
        !(mesh_.points[around.center].may_pinch || around.keeps_topology(plan.target, target_fan)) ||
        !match_wedges(mesh_, around, plan.target, target_fan, plan.moves) || !spares_materials(around, plan)) {
        plan.cost = never;
        return;
    }
    charge.for_attributes();
    if (!mesh_.posed.empty() && plan.cost <= to_beat) charge.for_poses(shape);
    plan.lost_volume = shape.volume_lost_by(plan.slide);
}

bool Planner::spares_materials(const Neighborhood& around, Plan& plan) const {
    plan.ends_material_here = false;
    if (around.one_wedge && !plan.moved.survivors().empty()) return true;
    for (const WedgeMove& move : plan.moves) {
        const std::uint32_t slot = mesh_.kept_slot(move.from);
        const auto in_material = [&](const Blade& blade) { return mesh_.kept_slot(mesh_.wedge(blade)) == slot; };
        const auto survives = [&](const Blade& blade) { return in_material(blade) && !blade.touches(plan.target); };
        if (slot == no_index || std::ranges::any_of(around.fan, survives)) continue;
        plan.ends_material_here = true;
        if (std::ranges::count_if(around.fan, in_material) == mesh_.kept_triangles[slot]) return false;
    }
    return true;
}

}  // namespace kiln::lod
