#pragma once

#include "cookers/lod/collapser.h"
#include "formats/scene/groups.h"

namespace kiln::lod {

// The connected pieces of a mesh. Collapses cannot take a closed piece below a tetrahedron, so once the mesh's error
// has grown to a piece's size, the piece shrinks to a point in one step.
class Pieces {
public:
    Pieces(WorkMesh& mesh, bool lock_border);

    struct Entry {
        float cost = 0;
        float size = 0;
        std::uint32_t piece = 0;
    };

    // Those that have not been tried yet, cheapest first.
    std::span<const Entry> waiting() const { return std::span(entries_).subspan(tried_); }

    // Removes pieces that cost at most `limit`. Points that go with a step's `from` are added to `followers`, as
    // pairs of the point and that `from`.
    void remove_up_to(float limit, std::vector<Step>& steps,
                      std::vector<std::pair<std::uint32_t, std::uint32_t>>& followers);

    // Frees the points of each piece that has an edge with more than two triangles to change its topology. There is no
    // manifold to preserve, and solids that touch would otherwise lock each other.
    void allow_pinching();

private:
    bool may_vanish(std::span<const std::uint32_t> points);

    WorkMesh& mesh_;
    bool lock_border_;
    Groups points_;  // of each piece, which goes by its lowest point
    std::vector<Entry> entries_;
    std::size_t tried_ = 0;
};

}  // namespace kiln::lod
