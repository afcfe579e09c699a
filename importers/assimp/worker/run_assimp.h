#pragma once

#include <memory>

#include "importers/assimp/worker/source.h"

struct aiScene;

namespace kiln::assimp {

// Never null: Assimp's refusal becomes an Error, with a place in the file if it gave one.
std::shared_ptr<aiScene> run_assimp(const PreparedFile& file, const Source& source);

}  // namespace kiln::assimp
