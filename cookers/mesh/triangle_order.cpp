#include "cookers/mesh/triangle_order.h"

#include <meshoptimizer.h>

#include "cookers/mesh/spatial_cells.h"

namespace kiln::meshing {
namespace {

// Vertices on a cut are transformed twice, which at this size costs about 1% more cache misses.
constexpr std::size_t triangles_per_patch = 131072;
// How many more cache misses the order for overdraw may cost, as a ratio.
constexpr float overdraw_allowance = 1.0F;
constexpr unsigned modelled_cache_size = 16;
// About the best that meshoptimizer's usual order reaches, which it does on a regular grid.
constexpr float good_transforms_per_vertex = 1.25F;

float transforms_per_vertex(std::span<const std::uint32_t> list, std::size_t vertex_count) {
    return meshopt_analyzeVertexCache(list.data(), list.size(), vertex_count, modelled_cache_size, 0, 0).atvr;
}

// The time of meshoptimizer's usual orders grows with the square of the number of triangles at a vertex.
bool has_huge_fans(const Patch& patch) {
    constexpr std::uint64_t most_mean_valence = 256;
    std::vector<std::uint32_t> valences(patch.wedges.size());
    std::uint64_t pairs = 0;
    for (const std::uint32_t index : patch.indices) pairs += valences[index]++;
    return pairs > most_mean_valence * patch.indices.size();
}

// Sander, Nehab and Barczak 2007. It takes linear time on any mesh.
std::vector<std::uint32_t> tipsify(const Patch& patch) {
    std::vector<std::uint32_t> ordered(patch.indices.size());
    meshopt_optimizeVertexCacheFifo(ordered.data(), patch.indices.data(), ordered.size(), patch.wedges.size(),
                                    modelled_cache_size);
    return ordered;
}

// Tipsify is five times quicker than the usual order, and as good on regular meshes but not on
// others. So the patches of a large draw try it first.
std::vector<std::uint32_t> order_for_cache(const Patch& patch) {
    const std::vector<std::uint32_t>& list = patch.indices;
    const std::size_t count = patch.wedges.size();
    std::vector<std::uint32_t> quick;
    float quick_cost = 0;
    if (!patch.is_whole_draw) {
        quick = tipsify(patch);
        quick_cost = transforms_per_vertex(quick, count);
        if (quick_cost <= good_transforms_per_vertex) return quick;
    }
    if (has_huge_fans(patch)) return tipsify(patch);
    std::vector<std::uint32_t> usual(list.size());
    meshopt_optimizeVertexCache(usual.data(), list.data(), list.size(), count);
    if (!quick.empty() && quick_cost < transforms_per_vertex(usual, count)) return quick;
    return usual;
}

void order_list(Patch& patch, const Surface& surface) {
    const std::vector<std::uint32_t> ordered = order_for_cache(patch);
    std::vector<Vec3> positions;
    positions.reserve(patch.wedges.size());
    for (const std::uint32_t wedge : patch.wedges) positions.push_back(surface.position(wedge));
    meshopt_optimizeOverdraw(patch.indices.data(), ordered.data(), ordered.size(), &positions[0].x, positions.size(),
                             sizeof(Vec3), overdraw_allowance);
}

void order_strip(Patch& patch, bool restarts) {
    std::vector<std::uint32_t> ordered(patch.indices.size());
    if (has_huge_fans(patch)) {
        ordered = tipsify(patch);
    } else {
        meshopt_optimizeVertexCacheStrip(ordered.data(), patch.indices.data(), ordered.size(), patch.wedges.size());
    }
    std::vector<std::uint32_t> strip(meshopt_stripifyBound(ordered.size()));
    const std::size_t length =
        meshopt_stripify(strip.data(), ordered.data(), ordered.size(), patch.wedges.size(), restarts ? no_index : 0);
    patch.indices.assign(strip.data(), strip.data() + length);
}

}  // namespace

std::vector<Patch> PatchCutter::cut(std::span<const std::uint32_t> corners, std::span<const std::uint32_t> triangles) {
    std::vector<Patch> patches;
    if (!cuts_ || triangles.size() <= triangles_per_patch) {
        patches.push_back(make_patch(corners, triangles));
        patches[0].is_whole_draw = true;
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

}  // namespace kiln::meshing
