#include "player/runtime/pose.h"

#include <algorithm>

namespace kiln::runtime {
namespace {

Affine local_matrix(const pack::Node& node, const NodePose& pose) {
    const Affine local = pose.animated ? compose(pose.translation, pose.rotation, pose.scale) : node.transform;
    if (pose.turn == no_rotation) return local;
    const Float3 turned_pivot = transform_vector(compose({}, pose.turn, {1, 1, 1}), node.pivot);
    return multiply(local, compose(add_scaled(node.pivot, turned_pivot, -1), pose.turn, {1, 1, 1}));
}

void add_frame(std::uint32_t frame, float weight, FrameMix& sum) {
    for (std::size_t i = 0; i < sum.frames.size(); ++i) {
        if (sum.frames[i] != frame) continue;
        sum.weights[i] += weight;
        return;
    }
    const auto lightest = static_cast<std::size_t>(std::ranges::min_element(sum.weights) - sum.weights.begin());
    if (weight > sum.weights[lightest]) sum.frames[lightest] = frame;
    sum.weights[lightest] += weight;
}

}  // namespace

void reset_pose(const pack::ModelView& model, Pose& pose) {
    pose.nodes.resize(model.nodes.size());
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        const pack::Node& node = model.nodes[i];
        pose.nodes[i] = {node.translation, node.rotation, node.scale};
    }
    pose.meshes.assign(model.meshes.size(), {});
}

Pose rest_pose(const pack::ModelView& model) {
    Pose pose;
    reset_pose(model, pose);
    return pose;
}

FrameMix blend_frames(const FrameMix& from, const FrameMix& to, float fraction) {
    FrameMix sum{from.frames, add_scaled({}, from.weights, 1 - fraction)};
    for (std::size_t i = 0; i < to.frames.size(); ++i) add_frame(to.frames[i], to.weights[i] * fraction, sum);
    return sum;
}

void blend_pose(const Pose& target, float fraction, Pose& pose) {
    for (std::size_t i = 0; i < pose.nodes.size(); ++i) {
        NodePose& node = pose.nodes[i];
        const NodePose& goal = target.nodes[i];
        if (node.turn != goal.turn) node.turn = slerp(node.turn, goal.turn, fraction);
        if (!node.animated && !goal.animated) continue;
        node.translation = mix(node.translation, goal.translation, fraction);
        node.rotation = slerp(node.rotation, goal.rotation, fraction);
        node.scale = mix(node.scale, goal.scale, fraction);
        node.animated = true;
    }
    for (std::size_t i = 0; i < pose.meshes.size(); ++i) {
        pose.meshes[i] = blend_frames(pose.meshes[i], target.meshes[i], fraction);
    }
}

void world_matrices(const pack::ModelView& model, const Pose& pose, std::vector<Affine>& world) {
    world.resize(model.nodes.size());
    for (std::size_t i = 0; i < world.size(); ++i) {
        const pack::Node& node = model.nodes[i];
        const Affine local = local_matrix(node, pose.nodes[i]);
        world[i] = node.parent == pack::none ? local : multiply(world[node.parent], local);
    }
}

void palette_matrices(const pack::ModelView& model, std::span<const Affine> world, std::vector<Affine>& palette) {
    palette.resize(model.palettes.size());
    for (std::size_t i = 0; i < palette.size(); ++i) {
        const pack::Binding& binding = model.bindings[model.palettes[i]];
        palette[i] = multiply(world[binding.node], binding.inverse_bind);
    }
}

}  // namespace kiln::runtime
