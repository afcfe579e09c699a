#pragma once

#include "cookers/mesh/surface.h"
#include "formats/pack/model_layout.h"

namespace kiln::meshing {

// Triangles of one draw that are ordered together, on their own small numbering of wedges.
struct Patch {
    std::vector<std::uint32_t> wedges;
    std::vector<std::uint32_t> indices;  // into `wedges`; no_index restarts a strip
};

// Cuts draws into patches: one for most draws, and several compact ones for a draw that is worth sharing among
// threads. The cuts depend only on the data.
class PatchCutter {
public:
    explicit PatchCutter(const Surface& surface) : surface_(surface), local_(surface.wedge_count(), no_index) {}

    // `triangles` are numbers into `corners`.
    std::vector<Patch> cut(std::span<const std::uint32_t> corners, std::span<const std::uint32_t> triangles);

private:
    Patch make_patch(std::span<const std::uint32_t> corners, std::span<const std::uint32_t> triangles);

    const Surface& surface_;
    std::vector<std::uint32_t> local_;  // all no_index between calls
};

// Orders a list of triangles for the vertex cache, then for overdraw or into strips.
void order_patch(Patch& patch, const Surface& surface, pack::Topology topology);

// Adds a list or strip to the draw that starts at `draw_start`, joined so that no triangle is added or turned over.
void append_to_draw(std::vector<std::uint32_t>& indices, std::size_t draw_start, std::span<const std::uint32_t> added,
                    pack::Topology topology);

}  // namespace kiln::meshing
