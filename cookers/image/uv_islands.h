#pragma once

#include <vector>

#include "formats/scene/scene.h"

namespace kiln {

// Finds which parts of its textures a scene can show.
class UvIslandFinder {
public:
    explicit UvIslandFinder(const Scene& scene);

    // As TextureRequest::islands wants them, for one of the uses of that material. Empty if the texture tiles, moves,
    // or is not mapped by the faces' own coordinates.
    std::vector<float> islands(std::uint32_t material, const TextureUse& use) const;

private:
    struct FaceRun {
        const Mesh* mesh;
        std::size_t begin;
        std::size_t end;
    };

    const Scene& scene_;
    std::vector<std::vector<FaceRun>> runs_;            // for each material
    std::vector<std::vector<std::uint32_t>> replaced_;  // for each material, itself and those it replaces in a variant
};

}  // namespace kiln
