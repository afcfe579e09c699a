#pragma once

#include "importers/assimp/worker/source.h"

// Assimp accepts many cut-short files, and misreads text that is not plain UTF-8. These refuse the first kind with a
// located Error and rewrite the second.
namespace kiln::assimp {

PreparedFile prepare_fbx(const Source& source);
PreparedFile prepare_collada(const Source& source);
PreparedFile prepare_ply(const Source& source);
PreparedFile prepare_stl(const Source& source);
PreparedFile prepare_lwo(const Source& source);
PreparedFile prepare_directx(const Source& source);

}  // namespace kiln::assimp
