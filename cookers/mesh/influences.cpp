#include "cookers/mesh/influences.h"

#include <algorithm>
#include <cmath>

namespace kiln::meshing {
namespace {

double total_weight(std::span<const Influence> influences) {
    double total = 0;
    for (const Influence influence : influences) total += influence.weight;
    return total;
}

// One entry for each joint, heaviest first, summing to 1.
void sum_by_joint(std::vector<Influence>& influences) {
    std::ranges::sort(influences, {}, [](Influence each) { return std::pair(each.joint, each.weight); });
    const double total = total_weight(influences);
    std::size_t count = 0;
    for (const Influence influence : influences) {
        if (count == 0 || influences[count - 1].joint != influence.joint) influences[count++] = {influence.joint, 0};
        influences[count - 1].weight += static_cast<float>(influence.weight / total);
    }
    influences.resize(count);
    std::ranges::sort(influences, {}, [](Influence each) { return std::pair(-each.weight, each.joint); });
}

// Rounding the running sum, not each weight, makes the total exact.
void append_rounded(std::span<const Influence> kept, std::vector<Influence>& stored) {
    const double total = total_weight(kept);
    const auto first = std::ssize(stored);
    double sum = 0;
    double before = 0;
    for (const Influence influence : kept) {
        sum += influence.weight;
        const double after = std::round(sum / total * whole_weight);
        if (after > before) stored.push_back({influence.joint, static_cast<float>((after - before) / whole_weight)});
        before = after;
    }
    std::ranges::sort(stored.begin() + first, stored.end(), {},
                      [](Influence each) { return std::pair(-each.weight, each.joint); });
}

}  // namespace

void limit_influences(Mesh& mesh, std::span<const std::uint32_t> joint_bindings, std::uint32_t own_binding,
                      std::uint32_t most, DroppedWeights& dropped) {
    SkinWeights limited;
    std::vector<Influence> all;
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        all.clear();
        for (const Influence influence : mesh.weights.of(point)) {
            if (influence.weight > 0) all.push_back({joint_bindings[influence.joint], influence.weight});
        }
        if (all.empty()) all.push_back({own_binding, 1});
        sum_by_joint(all);
        append_rounded(std::span(all).first(std::min<std::size_t>(all.size(), most)), limited.influences);
        limited.ends.push_back(static_cast<std::uint32_t>(limited.influences.size()));
        if (all.size() <= most) continue;
        std::vector<Influence>& differences = dropped.differences.influences;
        differences.insert(differences.end(), all.begin(), all.end());
        for (const Influence stored : limited.of(point)) differences.push_back({stored.joint, -stored.weight});
        dropped.differences.ends.push_back(static_cast<std::uint32_t>(differences.size()));
        dropped.points.push_back(mesh.points[point]);
    }
    mesh.weights = std::move(limited);
}

bool has_unweighted_point(const Mesh& mesh) {
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        if (total_weight(mesh.weights.of(point)) == 0) return true;
    }
    return false;
}

}  // namespace kiln::meshing
