#pragma once

#include "cli/batch/workspace.h"
#include "formats/scene/scene.h"

namespace kiln {

// The models named by `kiln image --islands`.
class ModelIslands {
public:
    // Throws an Error if one cannot be read.
    ModelIslands(Workspace& workspace, const std::vector<std::string>& paths);

    // The triangles of the materials that name this image, or of every material of a model in which none does. Empty
    // if there are no models, or, with a warning, if any part of the image may be seen.
    std::vector<float> for_image(const std::string& path, Diagnostics& diagnostics) const;

private:
    std::vector<std::pair<std::string, Scene>> models_;
};

}  // namespace kiln
