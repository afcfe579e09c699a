#include "cookers/lod/neighborhood.h"

#include <algorithm>

namespace kiln::lod {
namespace {

std::uint64_t filter_bit(std::uint32_t point) {
    return std::uint64_t{1} << (point * 0x9E3779B1U >> 26);
}

}  // namespace

bool Neighborhood::gather(WorkMesh& mesh, std::uint32_t point) {
    center = point;
    spokes.clear();
    if (!mesh.gather(point, fan) || fan.empty()) return false;

    // Most points are inside one chart with a closed ring of neighbours, which two sums tell without a search.
    const std::uint32_t first_wedge = mesh.wedge(fan[0]);
    std::uint64_t balance = 0;
    std::uint64_t seen = 0;
    bool distinct = true;
    one_wedge = true;
    for (const Blade& blade : fan) {
        const auto scrambled = [](std::uint64_t value) {
            value *= 0x9E3779B97F4A7C15;
            return value * (value >> 32 | 1);
        };
        balance += scrambled(blade.next) - scrambled(blade.previous);
        one_wedge &= mesh.wedge(blade) == first_wedge;
        if (seen & filter_bit(blade.next))
            distinct &= std::ranges::find(spokes, blade.next, &Spoke::point) == spokes.end();
        seen |= filter_bit(blade.next);
        spokes.push_back({blade.next, first_wedge, 0, false});
    }
    on_border = false;
    on_seam = false;
    if (balance == 0 && distinct && one_wedge) return true;

    spokes.clear();
    const auto add = [&](std::uint32_t other, std::uint32_t wedge, std::int32_t flow) {
        Spoke* spoke = std::ranges::find(spokes, other, &Spoke::point);
        if (spoke == spokes.end()) return spokes.push_back({other, wedge, flow, false});
        spoke->flow += flow;
        spoke->seam |= !mesh.same_chart(spoke->wedge, wedge);
    };
    for (const Blade& blade : fan) {
        add(blade.next, mesh.wedge(blade), 1);
        add(blade.previous, mesh.wedge(blade), -1);
    }
    on_border = std::ranges::any_of(spokes, &Spoke::border);
    on_seam = std::ranges::any_of(spokes, &Spoke::seam);
    return true;
}

bool Neighborhood::keeps_topology(std::uint32_t target, const Fan& target_fan) const {
    ShortList<std::uint32_t, max_fan> wings;
    for (const Blade& blade : fan) {
        if (blade.touches(target)) wings.push_back(blade.next == target ? blade.previous : blade.next);
    }
    std::uint64_t filter = 0;
    for (const Spoke& spoke : spokes) filter |= filter_bit(spoke.point);

    const auto is_shared = [&](std::uint32_t point) {
        return (filter & filter_bit(point)) && std::ranges::find(spokes, point, &Spoke::point) != spokes.end();
    };
    for (const Blade& other : target_fan) {
        if (other.touches(center)) continue;
        std::uint32_t shared = 0;
        for (const std::uint32_t point : {other.next, other.previous}) {
            if (std::ranges::find(wings, point) != wings.end()) {
                ++shared;
            } else if (is_shared(point)) {
                return false;
            }
        }
        const auto lands_on_it = [&](const Blade& blade) {
            return blade.touches(other.next) && blade.touches(other.previous);
        };
        if (shared == 2 && std::ranges::any_of(fan, lands_on_it)) return false;
    }
    return true;
}

}  // namespace kiln::lod
