#include "cookers/lod/neighborhood.h"

#include <algorithm>

namespace kiln::lod {
namespace {

inline std::uint64_t scrambled(std::uint32_t point) {
    const std::uint64_t product = point * 0x9E3779B97F4A7C15;
    return product ^ product >> 29;
}

// These loops are short, and quicker run to the end than left at a branch that cannot be predicted.
inline bool any_touches(const Fan& fan, std::uint32_t point) {
    bool found = false;
    for (const Blade& blade : fan) found |= blade.touches(point);
    return found;
}

inline bool any_spans(const Fan& fan, std::uint32_t a, std::uint32_t b) {
    return std::ranges::any_of(fan, [&](const Blade& blade) { return blade.touches(a) && blade.touches(b); });
}

}  // namespace

bool Neighborhood::gather(WorkMesh& mesh, std::uint32_t point) {
    center = point;
    if (!mesh.gather(point, fan) || fan.empty()) return false;

    // Most points have one wedge and a closed ring of neighbours, which a sum of hashes tells without a search.
    const std::uint32_t first_wedge = mesh.wedge(fan[0]);
    const std::uint32_t count = fan.size();
    std::uint64_t balance = 0;
    std::uint32_t other_wedges = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        const Blade blade = fan[i];
        balance += scrambled(blade.next) - scrambled(blade.previous);
        other_wedges |= mesh.wedge(blade) ^ first_wedge;
        spokes[i] = {blade.next, first_wedge, 0, false};
    }
    spokes.resize(count);
    one_wedge = other_wedges == 0;
    on_border = false;
    on_seam = false;
    if (balance == 0 && (one_wedge || std::ranges::all_of(fan, [&](const Blade& blade) {
                             return mesh.same_chart(mesh.wedge(blade), first_wedge);
                         }))) {
        return true;
    }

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
    // The third corners of the triangles on the edge. They alone may be neighbours of both its ends.
    ShortList<std::uint32_t, max_fan + 1> wings;
    for (const Blade& blade : fan) wings.push_back_if(blade.touches(target), blade.next ^ blade.previous ^ target);
    const auto is_wing = [&](std::uint32_t point) {
        bool found = false;
        for (const std::uint32_t wing : wings) found |= wing == point;
        return found;
    };
    for (const Spoke& spoke : spokes) {
        if (any_touches(target_fan, spoke.point) > is_wing(spoke.point)) return false;
    }
    return std::ranges::none_of(fan, [&](const Blade& blade) {
        return is_wing(blade.next) && is_wing(blade.previous) && any_spans(target_fan, blade.next, blade.previous);
    });
}

}  // namespace kiln::lod
