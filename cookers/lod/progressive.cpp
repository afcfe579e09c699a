#include "cookers/lod/progressive.h"

#include <algorithm>

#include "formats/pack/progressive_layout.h"
#include "formats/scene/groups.h"

namespace kiln {
namespace {

// Records that are found in any order, and are stored in the order of their collapses.
template <class Record>
struct ByCollapse {
    std::vector<std::uint32_t> collapses;
    std::vector<Record> records;

    void add(std::uint32_t collapse, Record record) {
        collapses.push_back(collapse);
        records.push_back(record);
    }

    std::vector<Record> sorted(std::span<pack::Collapse> table, std::uint32_t pack::Collapse::* end) const {
        const Groups groups(collapses, table.size());
        std::vector<Record> result;
        result.reserve(records.size());
        for (std::size_t collapse = 0; collapse < table.size(); ++collapse) {
            for (const std::uint32_t record : groups[collapse]) result.push_back(records[record]);
            table[collapse].*end = static_cast<std::uint32_t>(result.size());
        }
        return result;
    }
};

}  // namespace

void add_progressive_chunks(pack::AssetData& asset, const CollapseHistory& history,
                            std::span<const std::uint32_t> corners, std::span<const ProgressiveSource> sources) {
    std::vector<std::uint32_t> indices;
    std::vector<pack::ProgressiveDraw> draws;
    ByCollapse<pack::IndexEdit> edits;
    ByCollapse<std::uint32_t> removals;
    for (const ProgressiveSource& source : sources) {
        std::vector<std::uint32_t> triangles = source.triangles;
        std::ranges::stable_sort(triangles, std::greater{},
                                 [&](std::uint32_t triangle) { return history.removed_by[triangle]; });
        const std::size_t first = indices.size();
        for (const std::uint32_t triangle : triangles) {
            const std::uint32_t removed_by = history.removed_by[triangle];
            if (removed_by != no_index) removals.add(removed_by, static_cast<std::uint32_t>(draws.size()));
            for (std::uint32_t wedge : corners.subspan(std::size_t{3} * triangle, 3)) {
                const auto index = static_cast<std::uint32_t>(indices.size());
                indices.push_back(source.vertex_of(wedge));
                for (; history.replaced_by[wedge] < removed_by; wedge = history.successors[wedge]) {
                    edits.add(history.replaced_by[wedge], {index, source.vertex_of(history.successors[wedge])});
                }
            }
        }
        draws.push_back({source.mesh, source.draw, pack::range_since(first, indices)});
    }

    std::vector<pack::Collapse> collapses;
    collapses.reserve(history.errors.size());
    for (const float error : history.errors) collapses.push_back({.error = error});
    pack::AssetBuilder builder(asset.type);
    builder.table(pack::index_edits_chunk, edits.sorted(collapses, &pack::Collapse::edits_end));
    builder.table(pack::removals_chunk, removals.sorted(collapses, &pack::Collapse::removals_end));
    builder.table(pack::collapses_chunk, std::move(collapses));
    builder.table(pack::progressive_indices_chunk, std::move(indices));
    builder.table(pack::progressive_draws_chunk, std::move(draws));
    for (pack::ChunkData& chunk : builder.finish().chunks) asset.chunks.push_back(std::move(chunk));
}

}  // namespace kiln
