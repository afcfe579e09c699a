#pragma once

#include "formats/scene/scene.h"

namespace kiln {

// Copies parts out of a valid scene, each in time that follows its own size. The scene must outlive this.
class SceneParts {
public:
    explicit SceneParts(const Scene& scene);

    // A scene of the nodes in `shown`, with their meshes, materials, skins, cameras and lights. Their ancestors and
    // joints come too, but bare. Clips keep the tracks of what is there, and a clip left with none goes.
    Scene extract(std::span<const std::uint32_t> shown) const;

private:
    class Extraction;
    struct TrackPlace {
        std::uint32_t clip;
        std::uint32_t track;
    };

    const Scene& scene_;
    std::vector<std::vector<TrackPlace>> tracks_of_node_;
    std::vector<std::vector<TrackPlace>> tracks_of_mesh_;
    std::vector<Clip> trackless_clips_;
};

}  // namespace kiln
