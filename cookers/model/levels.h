#pragma once

#include <memory>

#include "cookers/model/batch_poses.h"
#include "formats/base/diagnostics.h"
#include "formats/pack/model_layout.h"

namespace kiln::meshing {

// Every collapse of the whole model, which numbers its triangles and wedges batch after batch.
struct ModelCollapses {
    struct Start {
        std::uint32_t triangle = 0;
        std::uint32_t wedge = 0;
    };
    CollapseHistory history;
    std::vector<std::uint32_t> corners;
    std::vector<Start> starts;  // for each batch, and one past the last
};

struct ModelLevels {
    std::vector<pack::Level> levels{1};               // without their triangle counts
    std::shared_ptr<const ModelCollapses> collapses;  // null unless they are to be stored
};

bool wants_simplifying(const LodOptions& options);

// Simplifies all batches as one, so that triangles go where they matter least, and hands each its share of the levels.
ModelLevels make_levels(const Scene& scene, BatchedModel& model, const BoundPose& rest, const LodOptions& options);

// A triangle must find the joints of its corners, and of whatever they turn into, in one palette. If some cannot,
// this gives up collapse records, geomorphs and then levels, with a warning for each; it fails if that is not enough.
void fit_levels_to_palettes(BatchedModel& model, ModelLevels& levels, const MeshOptions& options,
                            Diagnostics& diagnostics);

}  // namespace kiln::meshing
