#include "cookers/mesh/sections.h"

#include <algorithm>
#include <numeric>

#include "cookers/mesh/spatial_cells.h"
#include "cookers/mesh/vertex_table.h"

namespace kiln::meshing {
namespace {

constexpr std::size_t triangles_per_section_cell = 4096;

// Group after group, since groups share no vertices and each costs a draw in every section that it reaches.
std::vector<std::uint32_t> compact_order(const Batch& batch, std::span<const std::uint32_t> triangles) {
    const Groups cells = spatial_cells(batch.surface, batch.corners(0), triangles, triangles_per_section_cell);
    std::vector<std::uint32_t> groups;
    for (const std::uint32_t triangle : cells.all()) groups.push_back(batch.group_of(0, triangle));
    const Groups by_group(groups, batch.groups.size());
    std::vector<std::uint32_t> order;
    for (const std::uint32_t position : by_group.all()) order.push_back(cells.all()[position]);
    return order;
}

// The numbers that a triangle of level 0 has in level 0, 1 and so on, for as long as it lives.
void follow_triangle(const Batch& batch, std::uint32_t source, std::vector<std::uint32_t>& numbers) {
    numbers.assign(1, source);
    for (const LodLevel& level : batch.coarser_levels) {
        const auto found = std::ranges::lower_bound(level.sources, source);
        if (found == level.sources.end() || *found != source) return;
        numbers.push_back(static_cast<std::uint32_t>(found - level.sources.begin()));
    }
}

}  // namespace

Section whole_batch(const Batch& batch) {
    Section section;
    for (std::size_t level = 0; level < batch.level_count(); ++level) {
        std::vector<std::uint32_t>& triangles = section.triangles.emplace_back(batch.triangle_count(level));
        std::iota(triangles.begin(), triangles.end(), 0U);
    }
    return section;
}

std::vector<Section> split_for_16_bits(const Batch& batch, const Palettes& palettes) {
    Section whole = whole_batch(batch);
    if (palettes.chosen.empty() && batch.surface.wedge_count() <= most_16_bit_vertices) return {std::move(whole)};

    std::vector<Section> sections;
    VertexTable vertices(batch.surface.wedge_count());
    std::vector<std::uint32_t> numbers;
    std::vector<std::uint32_t> wedges;
    const auto add_vertices = [&] {
        for (std::size_t level = 0; level < numbers.size(); ++level) {
            wedges.clear();
            batch.append_needs(level, numbers[level], wedges);
            for (const std::uint32_t wedge : wedges) vertices.add({wedge, palettes.of(level, numbers[level])});
        }
    };
    for (const std::uint32_t source : compact_order(batch, whole.triangles[0])) {
        follow_triangle(batch, source, numbers);
        add_vertices();
        if (sections.empty() || vertices.size() > most_16_bit_vertices) {
            sections.emplace_back().triangles.resize(batch.level_count());
            vertices.take();
            add_vertices();
        }
        for (std::size_t level = 0; level < numbers.size(); ++level) {
            sections.back().triangles[level].push_back(numbers[level]);
        }
    }
    return sections;
}

}  // namespace kiln::meshing
