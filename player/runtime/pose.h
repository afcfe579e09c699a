#pragma once

#include "formats/pack/model_view.h"
#include "player/runtime/geometry.h"

// A frame goes: reset_pose, apply clips and part rotations, world_matrices, palette_matrices, draw.
// None of these allocates once its output has the model's size. Times and fractions must be finite.
namespace kiln::runtime {

// In the parent's space.
struct NodePose {
    Float3 translation{};
    Rotation rotation = no_rotation;
    Float3 scale{1, 1, 1};
    bool animated = false;        // if not, Node::transform stands for the three above, which keeps any shear
    Rotation turn = no_rotation;  // about Node::pivot in the node's own axes, before the rest
};

// The shape of a mesh with vertex animation: a weighted sum of frames, with room for two clips in a cross-fade.
// What the weights lack of 1 goes to the shape at rest.
struct FrameMix {
    std::array<std::uint32_t, 4> frames{};
    Float4 weights{};
};

struct Pose {
    std::vector<NodePose> nodes;
    std::vector<FrameMix> meshes;
};

// Puts the model at rest.
void reset_pose(const pack::ModelView& model, Pose& pose);
Pose rest_pose(const pack::ModelView& model);

// Moves `pose` that fraction of the way to `target`, a pose of the same model.
void blend_pose(const Pose& target, float fraction, Pose& pose);
// Of more than four frames, the heaviest are kept.
FrameMix blend_frames(const FrameMix& from, const FrameMix& to, float fraction);

// Turns a part, and all below it, about its pivot: a wheel, a door, a turret. It adds to whatever clips do.
inline void set_part_rotation(std::uint32_t node, const Rotation& rotation, Pose& pose) {
    pose.nodes[node].turn = rotation;
}

// For each node, from its own space to the model's.
void world_matrices(const pack::ModelView& model, const Pose& pose, std::vector<Affine>& world);
// One for each entry of ModelView::palettes, so that Draw::palette picks a draw's matrices from them.
void palette_matrices(const pack::ModelView& model, std::span<const Affine> world, std::vector<Affine>& palette);

// The placement of something that hangs on a tag or joint of a model at `placement`.
inline Affine attachment(const Affine& placement, std::span<const Affine> world, std::uint32_t node) {
    return multiply(placement, world[node]);
}

}  // namespace kiln::runtime
