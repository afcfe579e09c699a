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
    if (around.on_border) {
        for (std::uint32_t i = 0; i < count; ++i) {
            if (rules_.lock_border || !around.spokes[i].border()) bounds[i] = never;
        }
    }

    Plan* best = plans_.data();
    Plan* trial = best + 1;
    best->cost = never;
    refused_ = false;
    for (;;) {
        std::uint32_t next = 0;
        float bound = never;
        for (std::uint32_t i = 0; i < count; ++i) {
            next = bounds[i] < bound ? i : next;
            bound = std::min(bound, bounds[i]);
        }
        if (bound * least_gain >= best->cost) return *best;
        if (bound > limit) {
            best->cost = bound;
            return *best;
        }
        trial->target = around.spokes[next].point;
        trial->slide = neighbor(next) - center;
        trial->cost = std::exchange(bounds[next], never);
        work_out(around, shape, std::min(best->cost, limit * hopeless), *trial);
        refused_ |= trial->cost == never;
        if (trial->cost < best->cost) std::swap(best, trial);
    }
}

// Adds to the plan's cost, which starts as that of the shape. It may stop early once that passes `to_beat`.
void Planner::work_out(const Neighborhood& around, const FanShape& shape, float to_beat, Plan& plan) {
    if (!plan.moved.lay_out(mesh_, around.fan, shape, plan.target, plan.slide)) {
        plan.cost = never;
        return;
    }
    Charges charge(mesh_, rules_, around, plan);
    charge.for_distance();
    if (around.on_border || around.on_seam) charge.for_outlines();
    if (plan.cost > to_beat) return;

    Fan target_fan;
    if (!mesh_.gather(plan.target, target_fan) || !around.keeps_topology(plan.target, target_fan) ||
        !match_wedges(mesh_, around, plan.target, target_fan, plan.moves) || !spares_kept_groups(around, plan)) {
        plan.cost = never;
        return;
    }
    charge.for_attributes();
    if (!mesh_.posed.empty() && plan.cost <= to_beat) charge.for_poses(shape);
    plan.lost_volume = shape.volume_lost_by(plan.slide);
}

bool Planner::spares_kept_groups(const Neighborhood& around, Plan& plan) const {
    plan.ends_kept_group_here = false;
    if (around.one_wedge && !plan.moved.survivors().empty()) return true;
    for (const WedgeMove& move : plan.moves) {
        const std::uint32_t slot = mesh_.kept_slot(move.from);
        const auto in_group = [&](const Blade& blade) { return mesh_.kept_slot(mesh_.wedge(blade)) == slot; };
        const auto survives = [&](const Blade& blade) { return in_group(blade) && !blade.touches(plan.target); };
        if (slot == no_index || std::ranges::any_of(around.fan, survives)) continue;
        plan.ends_kept_group_here = true;
        if (std::ranges::count_if(around.fan, in_group) == mesh_.kept_triangles[slot]) return false;
    }
    return true;
}

}  // namespace kiln::lod
