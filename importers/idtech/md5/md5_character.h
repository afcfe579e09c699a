#pragma once

#include "formats/scene/scene.h"
#include "importers/idtech/md5/model_def.h"

namespace kiln::idtech {

// The mesh in the file `mesh_path` with the materials, skins, channels and clips that `def` gives it. The import's
// options add clips and may choose another skin, unless `with_options` is false.
Scene build_md5_character(const std::string& mesh_path, const ModelDef& def, GameFiles& game, bool with_options = true);

// Adds `part`, without its clips, so that its origin follows the node `joint`. At rest it keeps the model's axes.
void attach_to_joint(Scene& scene, std::uint32_t joint, Scene part, const std::string& name);

}  // namespace kiln::idtech
