#pragma once

#include "cookers/mesh/surface.h"
#include "formats/pack/model_layout.h"

namespace kiln::meshing {

// Triangles of one draw that are ordered together, on their own small numbering of wedges.
struct Patch {
    std::vector<std::uint32_t> wedges;
    std::vector<std::uint32_t> indices;  // into `wedges`; no_index restarts a strip
    bool is_whole_draw = false;
};

// Cuts draws into patches: one for most draws, and several compact ones for a list that is worth sharing among
// threads. The cuts depend only on the data. Strips are never cut, because that costs them up to 8% more indices.
class PatchCutter {
public:
    PatchCutter(const Surface& surface, pack::Topology topology)
        : surface_(surface), cuts_(topology == pack::Topology::list), local_(surface.wedge_count(), no_index) {}

    // `triangles` are numbers into `corners`.
    std::vector<Patch> cut(std::span<const std::uint32_t> corners, std::span<const std::uint32_t> triangles);

private:
    Patch make_patch(std::span<const std::uint32_t> corners, std::span<const std::uint32_t> triangles);

    const Surface& surface_;
    bool cuts_;
    std::vector<std::uint32_t> local_;  // all no_index between calls
};

// Orders a list of triangles for the vertex cache, then for overdraw or into strips.
void order_patch(Patch& patch, const Surface& surface, pack::Topology topology);

}  // namespace kiln::meshing
