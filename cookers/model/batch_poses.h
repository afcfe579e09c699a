#pragma once

#include "cookers/model/batching.h"
#include "formats/scene/scene_pose.h"

// Batches in model space. The scene supplies only nodes and clips.
namespace kiln::meshing {

struct BoundPose {
    std::vector<Mat4> matrices;                 // for each binding
    std::vector<ScenePose::FrameBlend> frames;  // for each frame track
};

BoundPose bind_pose(const BatchedModel& model, ScenePose pose);

// The most that the matrix lengthens any of the three axes.
float largest_stretch(const Mat4& matrix);

// The batch's points in model space, bent as in `pose`. Moving a rigid part changes no distance within it, so those
// stay where they are at `rest`; of several instances, the largest stands for all.
std::vector<Vec3> shaped_points(const Batch& batch, const BoundPose& rest, const BoundPose& pose);

// Up to `most` moments of the clips that stretch the surface as differently as can be, from each other and from rest.
std::vector<BoundPose> distinct_poses(const Scene& scene, const BatchedModel& model, const BoundPose& rest,
                                      std::size_t most);

// The farthest that dropped weights leave a point from its true place, at rest or at a frame of any clip.
float influence_error(const Scene& scene, const BatchedModel& model, const BoundPose& rest);

}  // namespace kiln::meshing
