#pragma once

#include "importers/assimp/3ds/file_3ds.h"
#include "importers/common/import_context.h"

namespace kiln::three_ds {

// Returns the materials that faces use, with their images found, and sets face_materials in each of the file's meshes.
std::vector<Material> assign_materials(File& file, ImportContext& context);

}  // namespace kiln::three_ds
