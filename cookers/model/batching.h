#pragma once

#include "cookers/mesh/batch.h"
#include "cookers/mesh/influences.h"
#include "cookers/model/model_options.h"
#include "formats/scene/scene.h"

namespace kiln::meshing {

// As pack::Binding.
struct NodeBinding {
    std::uint32_t node = 0;
    bool is_joint = false;
    Mat4 inverse_bind{1};
};

struct BatchedModel {
    std::vector<NodeBinding> bindings;
    std::vector<Batch> batches;
    DroppedWeights dropped;
};

// Takes the geometry out of a scene whose meshes are cleaned, and gathers it into as few batches as can be:
// - all rigid meshes that one node shows, moved into model space, in one;
// - skinned meshes, in one for each bind space;
// - each mesh that several nodes show, and each with frames, in its own.
BatchedModel make_batches(Scene& scene, const ModelOptions& options);

}  // namespace kiln::meshing
