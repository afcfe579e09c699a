#include "cookers/mesh/spatial_cells.h"

#include <algorithm>
#include <bit>

#include "formats/base/parallel.h"

namespace kiln::meshing {
namespace {

constexpr std::size_t samples_per_cell = 128;

struct Cut {
    int axis = 0;
    float at = 0;
};

// A k-d tree, stored as a heap from index 1, whose cuts are the medians of a sample.
void choose_cuts(std::span<Vec3> samples, std::size_t node, std::vector<Cut>& cuts) {
    if (node >= cuts.size() || samples.empty()) return;
    Bounds bounds;
    for (const Vec3 sample : samples) bounds.add(sample);
    const Vec3 size = bounds.max - bounds.min;
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    std::ranges::stable_sort(samples, {}, [&](Vec3 sample) { return sample[axis]; });
    const std::size_t half = samples.size() / 2;
    cuts[node] = {axis, samples[half][axis]};
    choose_cuts(samples.first(half), 2 * node, cuts);
    choose_cuts(samples.subspan(half), 2 * node + 1, cuts);
}

}  // namespace

Groups spatial_cells(const Surface& surface, std::span<const std::uint32_t> corners,
                     std::span<const std::uint32_t> triangles, std::size_t cell_size) {
    // The lowest corner of the box is the same for both halves of a quad, so cuts follow the lines of a grid.
    const auto place = [&](std::size_t position) {
        const std::uint32_t* wedges = &corners[std::size_t{3} * triangles[position]];
        return glm::min(surface.position(wedges[0]),
                        glm::min(surface.position(wedges[1]), surface.position(wedges[2])));
    };
    const std::size_t cell_count = std::bit_ceil((triangles.size() + cell_size - 1) / cell_size);
    std::vector<Vec3> samples(std::min(triangles.size(), cell_count * samples_per_cell));
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[i] = place(static_cast<std::size_t>(i * std::uint64_t{2654435761} % triangles.size()));
    }
    std::vector<Cut> cuts(cell_count);
    choose_cuts(samples, 1, cuts);

    std::vector<std::uint32_t> cells(triangles.size());
    parallel_for(triangles.size(), 65536, [&](std::size_t begin, std::size_t end) {
        for (std::size_t position = begin; position < end; ++position) {
            const Vec3 at = place(position);
            std::size_t node = 1;
            while (node < cell_count) node = 2 * node + (at[cuts[node].axis] >= cuts[node].at ? 1 : 0);
            cells[position] = static_cast<std::uint32_t>(node - cell_count);
        }
    });
    return {cells, cell_count};
}

}  // namespace kiln::meshing
