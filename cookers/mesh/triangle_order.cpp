#include "cookers/mesh/triangle_order.h"

#include <meshoptimizer.h>

#include "cookers/mesh/spatial_cells.h"

namespace kiln::meshing {
namespace {

// Vertices on a cut are transformed twice, which at this size costs under 1% more cache misses.
constexpr std::size_t triangles_per_patch = 131072;
// How many more cache misses the order for overdraw may cost, as a ratio.
constexpr float overdraw_allowance = 1.0F;

void order_list(Patch& patch, const Surface& surface) {
    std::vector<std::uint32_t> ordered(patch.indices.size());
    meshopt_optimizeVertexCache(ordered.data(), patch.indices.data(), ordered.size(), patch.wedges.size());
    std::vector<Vec3> positions;
    positions.reserve(patch.wedges.size());
    for (const std::uint32_t wedge : patch.wedges) positions.push_back(surface.position(wedge));
    meshopt_optimizeOverdraw(patch.indices.data(), ordered.data(), ordered.size(), &positions[0].x, positions.size(),
                             sizeof(Vec3), overdraw_allowance);
}

void order_strip(Patch& patch, bool restarts) {
    std::vector<std::uint32_t> ordered(patch.indices.size());
    meshopt_optimizeVertexCacheStrip(ordered.data(), patch.indices.data(), ordered.size(), patch.wedges.size());
    std::vector<std::uint32_t> strip(meshopt_stripifyBound(ordered.size()));
    const std::size_t length =
        meshopt_stripify(strip.data(), ordered.data(), ordered.size(), patch.wedges.size(), restarts ? no_index : 0);
    patch.indices.assign(strip.data(), strip.data() + length);
}

}  // namespace

std::vector<Patch> PatchCutter::cut(std::span<const std::uint32_t> corners, std::span<const std::uint32_t> triangles) {
    std::vector<Patch> patches;
    if (triangles.size() <= triangles_per_patch) {
        patches.push_back(make_patch(corners, triangles));
        return patches;
    }
    const Groups cells = spatial_cells(surface_, corners, triangles, triangles_per_patch);
    std::vector<std::uint32_t> members;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        members.clear();
        for (const std::uint32_t position : cells[cell]) members.push_back(triangles[position]);
        if (!members.empty()) patches.push_back(make_patch(corners, members));
    }
    return patches;
}

Patch PatchCutter::make_patch(std::span<const std::uint32_t> corners, std::span<const std::uint32_t> triangles) {
    Patch patch{.indices = std::vector<std::uint32_t>(3 * triangles.size())};
    std::uint32_t* out = patch.indices.data();
    for (const std::uint32_t triangle : triangles) {
        for (const std::uint32_t wedge : corners.subspan(std::size_t{3} * triangle, 3)) {
            if (local_[wedge] == no_index) {
                local_[wedge] = static_cast<std::uint32_t>(patch.wedges.size());
                patch.wedges.push_back(wedge);
            }
            *out++ = local_[wedge];
        }
    }
    for (const std::uint32_t wedge : patch.wedges) local_[wedge] = no_index;
    return patch;
}

void order_patch(Patch& patch, const Surface& surface, pack::Topology topology) {
    if (topology == pack::Topology::list) {
        order_list(patch, surface);
    } else {
        order_strip(patch, topology == pack::Topology::strip_restart);
    }
}

void append_to_draw(std::vector<std::uint32_t>& indices, std::size_t draw_start, std::span<const std::uint32_t> added,
                    pack::Topology topology) {
    if (indices.size() > draw_start && topology == pack::Topology::strip_restart) indices.push_back(no_index);
    if (indices.size() > draw_start && topology == pack::Topology::strip_degenerate) {
        indices.insert(indices.end(), {indices.back(), added[0]});
        if ((indices.size() - draw_start) % 2 != 0) indices.push_back(added[0]);
    }
    indices.insert(indices.end(), added.begin(), added.end());
}

}  // namespace kiln::meshing
