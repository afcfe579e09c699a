#pragma once

#include "formats/scene/scene.h"

// The direct evaluation of a scene, with nothing quantised: the reference that cooked poses are held to.
namespace kiln {

struct ScenePose {
    struct FrameBlend {
        std::uint32_t from = no_index;  // no_index: at rest
        std::uint32_t to = no_index;
        float fraction = 0;
    };
    std::vector<Mat4> world;         // for each node
    std::vector<FrameBlend> frames;  // for each mesh
};

ScenePose rest_pose(const Scene& scene);
ScenePose pose_at(const Scene& scene, const Clip& clip, float seconds);

// The points of the mesh that `node` shows, in model space: blended between frames, then skinned or moved.
std::vector<Vec3> posed_points(const Scene& scene, const ScenePose& pose, std::size_t node);

// The keys must not be empty.
Vec3 sample(const Keys<Vec3>& keys, float seconds);
Quat sample(const Keys<Quat>& keys, float seconds);

}  // namespace kiln
