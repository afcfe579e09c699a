#pragma once

#include "importers/assimp/3ds/chunks.h"
#include "importers/assimp/3ds/file_3ds.h"

namespace kiln::three_ds {

// Empty for an object that is not a mesh, a camera or a light.
std::optional<Object> read_object(Chunk& chunk, Diagnostics& diagnostics);

}  // namespace kiln::three_ds
