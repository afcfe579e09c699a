#include "formats/pack/progressive_view.h"

#include <algorithm>
#include <cmath>

#include "formats/pack/check_joints.h"

namespace kiln::pack {
namespace {

void check_progressive_vertex(const AssetReader& reader, const ModelView& model, const ProgressiveDraw& draw,
                              std::uint32_t vertex) {
    const MeshView& mesh = model.meshes[draw.mesh];
    reader.require(vertex < mesh.info.vertex_count, "a progressive index is out of range");
    check_joints(reader, model, mesh, model.draws[draw.draw], vertex);
}

void check_progressive_draws(const AssetReader& reader, const ModelView& model, const ProgressiveView& view) {
    std::size_t end = 0;
    for (const ProgressiveDraw& draw : view.draws) {
        reader.require(draw.mesh < model.meshes.size(), "a progressive draw has no mesh");
        const Range finest = model.meshes[draw.mesh].levels[0].draws;
        reader.require(draw.draw >= finest.first && draw.draw - finest.first < finest.count &&
                           draw.indices.first == end && draw.indices.count % 3 == 0 &&
                           fits(draw.indices, view.indices.size()),
                       "a progressive draw is out of range");
        end += draw.indices.count;
        for (const std::uint32_t vertex : slice(view.indices, draw.indices)) {
            check_progressive_vertex(reader, model, draw, vertex);
        }
    }
    reader.require(end == view.indices.size(), "some progressive indices belong to no draw");
}

void check_collapses(const AssetReader& reader, const ModelView& model, const ProgressiveView& view) {
    Collapse previous;
    for (const Collapse& collapse : view.collapses) {
        reader.require(collapse.edits_end >= previous.edits_end && collapse.edits_end <= view.edits.size() &&
                           collapse.removals_end >= previous.removals_end &&
                           collapse.removals_end <= view.removals.size() && std::isfinite(collapse.error) &&
                           collapse.error >= previous.error,
                       "a collapse is malformed");
        previous = collapse;
    }
    for (const IndexEdit& edit : view.edits) {
        reader.require(edit.index < view.indices.size(), "a collapse edits an index that does not exist");
        const auto after = std::ranges::partition_point(
            view.draws, [&](const ProgressiveDraw& draw) { return draw.indices.first <= edit.index; });
        check_progressive_vertex(reader, model, *(after - 1), edit.vertex);
    }
    std::vector<std::uint32_t> removed(view.draws.size());
    for (const std::uint32_t draw : view.removals) {
        reader.require(draw < removed.size() && ++removed[draw] <= view.draws[draw].indices.count / 3,
                       "a collapse removes a triangle that does not exist");
    }
}

}  // namespace

ProgressiveView open_progressive(const Reader& pack, const AssetEntry& asset, const ModelView& model) {
    const AssetReader reader(pack, asset, AssetType::model);
    const ProgressiveView view{
        .indices = reader.table<std::uint32_t>(progressive_indices_chunk),
        .draws = reader.table<ProgressiveDraw>(progressive_draws_chunk),
        .collapses = reader.table<Collapse>(collapses_chunk),
        .edits = reader.table<IndexEdit>(index_edits_chunk),
        .removals = reader.table<std::uint32_t>(removals_chunk),
    };
    check_progressive_draws(reader, model, view);
    check_collapses(reader, model, view);
    return view;
}

}  // namespace kiln::pack
