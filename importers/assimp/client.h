#pragma once

#include <functional>

#include "importers/assimp/protocol.h"
#include "importers/common/import_context.h"

namespace kiln::assimp {

// Has kiln-import read `contents` as the context's source, and serves it the other files that it asks for. The scene is
// valid, and its images are not yet looked for. Throws an Error if the worker refuses the file, crashes or passes a
// limit.
Scene read_in_worker(ImportContext& context, Format format, const Blob& contents);

using ImageFinder = std::function<ImageExpression(const std::string& name, TextureRole role)>;

// Replaces each image name in the material with what `find` gives for it.
void find_images(Material& material, const ImageFinder& find);

}  // namespace kiln::assimp
