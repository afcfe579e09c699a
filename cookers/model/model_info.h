#pragma once

#include "cookers/mesh/cook_batch.h"
#include "cookers/model/batch_poses.h"

namespace kiln::meshing {

// At rest, without hidden surfaces unless there are no others. A model with no triangles is bounded by its nodes.
Bounds model_bounds(const Scene& scene, const BatchedModel& model, const BoundPose& rest);

// Fills in the three errors of quantisation.
void measure_errors(const BatchedModel& model, std::span<const CookedBatch> cooked, const BoundPose& rest,
                    pack::ModelInfo& info);

}  // namespace kiln::meshing
