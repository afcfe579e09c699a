#pragma once

#include "importers/assimp/worker/draft.h"

namespace kiln::assimp {

// Assimp reads the nodes, meshes, skins, materials and images, from a rewritten copy of the file. Clips, cameras and
// lights come from the document, since Assimp 5.2 loses their interpolation, angles and ranges.
Draft read_gltf(const Source& source);

}  // namespace kiln::assimp
