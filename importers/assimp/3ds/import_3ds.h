#pragma once

#include "importers/common/import_context.h"

namespace kiln {

// Assimp reads the materials. Meshes, nodes and keys come from the chunks, since Assimp discards what is needed to put
// its own reading of them right.
ImportedModel import_3ds(ImportContext& context);

}  // namespace kiln
