#pragma once

#include "cookers/lod/progressive.h"
#include "cookers/mesh/cook_batch.h"
#include "cookers/model/levels.h"

namespace kiln::meshing {

// Adds the buffers, and the tables of meshes, levels, draws and palettes. Returns the draws of level 0 if
// `levels` has collapses to store.
std::vector<ProgressiveSource> write_geometry(const BatchedModel& model, std::vector<CookedBatch> cooked,
                                              const ModelLevels& levels, pack::AssetBuilder& asset);

}  // namespace kiln::meshing
