#include "cookers/lod/wedge_moves.h"

#include <algorithm>

namespace kiln::lod {
namespace {

template <class Value>
float squared_gap(std::span<const Value> values, std::uint32_t a, std::uint32_t b) {
    return values.empty() ? 0 : glm::dot(values[a] - values[b], values[a] - values[b]);
}

// The likest of the wedges offered to it.
class LikestWedge {
public:
    LikestWedge(const SimplifyInput& input, std::uint32_t wedge) : input_(input), wedge_(wedge) {}

    void offer(std::uint32_t other) {
        if (other == best_) return;
        const float distance = squared_gap(input_.normals, wedge_, other) + squared_gap(input_.colors, wedge_, other) +
                               4 * squared_gap(input_.uv0, wedge_, other);
        if (best_ == no_index || distance < distance_) {
            best_ = other;
            distance_ = distance;
        }
    }
    std::uint32_t best() const { return best_; }

private:
    const SimplifyInput& input_;
    std::uint32_t wedge_;
    std::uint32_t best_ = no_index;
    float distance_ = 0;
};

// The triangles on the collapsing edge pair the charts of one end with those of the other.
WedgeMove match_wedge(const WorkMesh& mesh, std::span<const WedgeMove> pairs, const Fan& target_fan,
                      std::uint32_t wedge) {
    LikestWedge likest(mesh.input, wedge);
    std::uint32_t chart = no_index;
    bool ambiguous = false;
    for (const WedgeMove& pair : pairs) {
        if (!mesh.same_chart(pair.from, wedge)) continue;
        ambiguous |= chart != no_index && !mesh.same_chart(chart, pair.to);
        chart = pair.to;
        if (pair.from == wedge) likest.offer(pair.to);
    }
    if (likest.best() == no_index) {
        for (const Blade& blade : target_fan) {
            const std::uint32_t other = mesh.wedge(blade);
            if (chart == no_index ? mesh.group(other) == mesh.group(wedge) : mesh.same_chart(other, chart)) {
                likest.offer(other);
            }
        }
    }
    return {wedge, likest.best(), ambiguous || chart == no_index};
}

}  // namespace

bool match_wedges(const WorkMesh& mesh, const Neighborhood& around, std::uint32_t target, const Fan& target_fan,
                  WedgeMoves& moves) {
    WedgeMoves pairs;
    for (const Blade& blade : around.fan) {
        if (blade.touches(target)) pairs.push_back({mesh.wedge(blade), mesh.wedge_at(blade, target), false});
    }
    moves.clear();
    if (around.one_wedge && pairs.size() == 2 && pairs[0].to == pairs[1].to) {
        moves.push_back(pairs[0]);
        return true;
    }

    const auto is_matched = [&](std::uint32_t wedge) {
        return std::ranges::find(moves, wedge, &WedgeMove::from) != moves.end();
    };
    for (const Blade& blade : around.fan) {
        const std::uint32_t wedge = mesh.wedge(blade);
        if (blade.touches(target) || is_matched(wedge)) continue;
        const WedgeMove move = match_wedge(mesh, pairs, target_fan, wedge);
        const auto in_group = [&](const WedgeMove& pair) { return mesh.group(pair.from) == mesh.group(wedge); };
        if (move.to == no_index || std::ranges::none_of(pairs, in_group)) return false;
        moves.push_back(move);
    }
    // The rest lose all their triangles, but still morph towards their partners.
    for (const WedgeMove& pair : pairs) {
        if (!is_matched(pair.from)) moves.push_back(pair);
    }
    return true;
}

}  // namespace kiln::lod
