#include "importers/assimp/3ds/aim.h"

#include <algorithm>

#include "formats/scene/scene_pose.h"
#include "formats/scene/transform.h"

namespace kiln::three_ds {
namespace {

constexpr std::uint32_t most_aim_samples = 4096;

Mat4 world_at(const Scene& scene, const Clip& clip, std::uint32_t node, float seconds) {
    Mat4 world(1);
    for (; node != no_index; node = scene.nodes[node].parent) {
        const NodeTrack& track = clip.node_tracks[node];
        Transform local = decompose(scene.nodes[node].transform);
        if (!track.translation.empty()) local.translation = sample(track.translation, seconds);
        if (!track.rotation.empty()) local.rotation = sample(track.rotation, seconds);
        if (!track.scale.empty()) local.scale = sample(track.scale, seconds);
        world = to_matrix(local) * world;
    }
    return world;
}

bool moves(const Scene& scene, const Clip& clip, std::uint32_t node) {
    for (; node != no_index; node = scene.nodes[node].parent) {
        const NodeTrack& track = clip.node_tracks[node];
        if (!track.translation.empty() || !track.rotation.empty() || !track.scale.empty()) return true;
    }
    return false;
}

Quat aim_at(const Aim& aim, const Scene& scene, const Clip& clip, float seconds) {
    const Vec3 eye(world_at(scene, clip, aim.node, seconds)[3]);
    const Vec3 target =
        aim.target_node == no_index ? aim.target : Vec3(world_at(scene, clip, aim.target_node, seconds)[3]);
    const Vec3 back = unit_or(eye - target, Vec3(0, 0, 1));
    const Vec3 right = unit_or(glm::cross(Vec3(0, 0, 1), back), Vec3(1, 0, 0));
    const Mat4 level(Mat3(right, glm::cross(back, right), back));
    const Mat4 parent = world_at(scene, clip, scene.nodes[aim.node].parent, seconds);
    return decompose(affine_inverse(parent).value_or(Mat4(1)) * level).rotation *
           rotation_about({0, 0, -1}, glm::radians(sample(aim.roll, seconds).x));
}

}  // namespace

void apply_aim(const Aim& aim, Scene& scene, Clip& clip) {
    Mat4& rest = scene.nodes[aim.node].transform;
    rest = to_matrix({.translation = Vec3(rest[3]), .rotation = aim_at(aim, scene, clip, 0)});
    if (!moves(scene, clip, aim.node) && !moves(scene, clip, aim.target_node) && aim.roll.times.size() == 1) return;
    Keys<Quat> keys;
    const std::uint32_t spans = std::clamp(clip.frame_count - 1, 1U, most_aim_samples);
    for (std::uint32_t i = 0; i <= spans; ++i) {
        const float seconds = clip.duration() * static_cast<float>(i) / static_cast<float>(spans);
        keys.add(seconds, aim_at(aim, scene, clip, seconds));
    }
    clip.node_tracks[aim.node].rotation = std::move(keys);
}

}  // namespace kiln::three_ds
