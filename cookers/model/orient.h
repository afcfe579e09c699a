#pragma once

#include "cookers/model/model_options.h"
#include "formats/scene/scene.h"

namespace kiln {

// Applies `up`, `scale` and `flip_v`. The change of axes and units goes into every space, not into a root transform,
// so a node that had no rotation or scale still has none. Nodes keep their numbers; a few may be added at the end.
void orient_scene(Scene& scene, const ModelOptions& options);

}  // namespace kiln
