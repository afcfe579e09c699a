#pragma once

#include "importers/common/import_context.h"

// The formats that Assimp reads, in the kiln-import program. docs/formats/3ds-and-assimp.md says what each keeps.
namespace kiln {

ImportedModel import_gltf(ImportContext& context);
ImportedModel import_fbx(ImportContext& context);
ImportedModel import_collada(ImportContext& context);
ImportedModel import_ply(ImportContext& context);
ImportedModel import_stl(ImportContext& context);
ImportedModel import_lwo(ImportContext& context);
ImportedModel import_directx(ImportContext& context);

}  // namespace kiln
