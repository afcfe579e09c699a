#include "cookers/lod/collapser.h"

#include <algorithm>
#include <utility>

namespace kiln::lod {
namespace {

// In a tangle where every point has dozens of neighbours, trying them all again after each collapse is very slow.
constexpr std::uint32_t most_woken_neighbors = 16;

}  // namespace

bool Collapser::visit(std::uint32_t point, float limit, std::vector<Step>& steps) {
    Point& state = mesh_.points[point];
    if (state.gone) return true;
    if (!around_.gather(mesh_, point)) {
        state.cost = never;
        state.refused = true;
        state.stale = false;
        return true;
    }
    if (!std::ranges::all_of(around_.spokes, [&](const Spoke& spoke) { return region_.holds(spoke.point); }))
        return false;

    const Plan& plan = planner_.plan(around_, limit);
    if (plan.cost > limit) {
        state.cost = plan.cost;
        state.refused = planner_.refused() || plan.cost == never;
        state.stale = false;
        return true;
    }
    if (plan.ends_material_here && !region_.whole()) return false;
    steps.push_back({point, plan.target, 0, plan.error, plan.cost});
    pass_on_witnesses(plan);
    collapse(plan, steps.back());
    if (region_.whole()) settle();
    return true;
}

void Collapser::settle() {
    for (std::size_t slot = 0; slot < mesh_.kept_triangles.size(); ++slot) {
        mesh_.kept_triangles[slot] -= std::exchange(kept_removed_[slot], 0);
    }
}

// Each surviving triangle keeps the farthest of the witnesses that are nearest to it.
void Collapser::pass_on_witnesses(const Plan& plan) {
    if (plan.moved.survivors().empty()) return;
    const Fan& fan = around_.fan;
    ShortList<Vec3, max_fan + 1> witnesses;
    std::array<float, max_fan> farthest;
    witnesses.push_back(mesh_.position(around_.center));
    for (std::uint32_t i = 0; i < fan.size(); ++i) {
        witnesses.push_back(std::exchange(mesh_.triangles[fan[i].triangle].witness, mesh_.position(fan[i].next)));
        farthest[i] = -1;
    }
    for (std::uint32_t i = 0; i < witnesses.size(); ++i) {
        const auto [blade, distance_squared] = plan.landings[i];
        if (distance_squared <= farthest[blade]) continue;
        farthest[blade] = distance_squared;
        mesh_.triangles[fan[blade].triangle].witness = witnesses[i];
    }
}

void Collapser::collapse(const Plan& plan, Step& step) {
    Point& from = mesh_.points[step.from];
    Point& to = mesh_.points[step.to];
    for (const WedgeMove& move : plan.moves) mesh_.successors[move.from] = move.to;
    for (const Blade& blade : around_.fan) {
        Triangle& triangle = mesh_.triangles[blade.triangle];
        const std::uint32_t wedge = triangle.wedges[blade.side];
        if (blade.touches(step.to)) {
            triangle.removed_with = step.from;
            step.triangles += mesh_.copies(wedge);
            if (mesh_.kept_slot(wedge) != no_index) ++kept_removed_[mesh_.kept_slot(wedge)];
        } else {
            triangle.points[blade.side] = step.to;
            triangle.wedges[blade.side] = mesh_.successors[wedge];
            triangle.next[blade.side] = std::exchange(to.first_corner, 4 * blade.triangle + blade.side);
        }
    }
    const float share = (from.lost_volume + plan.lost_volume) / static_cast<float>(around_.spokes.size());
    for (const Spoke& spoke : around_.spokes) {
        Point& neighbor = mesh_.points[spoke.point];
        neighbor.lost_volume += share;
        neighbor.stale |= neighbor.refused && around_.spokes.size() <= most_woken_neighbors;
    }
    from.first_corner = no_index;
    from.gone = true;
}

}  // namespace kiln::lod
