#include "formats/scene/scene_pose.h"

#include <algorithm>

#include "formats/scene/transform.h"

namespace kiln {
namespace {

struct KeySpan {
    std::size_t before;
    std::size_t after;
    float fraction;
};

KeySpan keys_around(const std::vector<float>& times, float seconds) {
    const auto after = static_cast<std::size_t>(std::ranges::upper_bound(times, seconds) - times.begin());
    if (after == 0) return {0, 0, 0};
    if (after == times.size()) return {after - 1, after - 1, 0};
    return {after - 1, after, (seconds - times[after - 1]) / (times[after] - times[after - 1])};
}

}  // namespace

Vec3 sample(const Keys<Vec3>& keys, float seconds) {
    const KeySpan span = keys_around(keys.times, seconds);
    return glm::mix(keys.values[span.before], keys.values[span.after], span.fraction);
}

Quat sample(const Keys<Quat>& keys, float seconds) {
    const KeySpan span = keys_around(keys.times, seconds);
    return slerp(unit_rotation(keys.values[span.before]), unit_rotation(keys.values[span.after]), span.fraction);
}

ScenePose rest_pose(const Scene& scene) {
    return pose_at(scene, {}, 0);
}

ScenePose pose_at(const Scene& scene, const Clip& clip, float seconds) {
    ScenePose pose;
    for (const Node& node : scene.nodes) pose.world.push_back(node.transform);
    for (const NodeTrack& track : clip.node_tracks) {
        Transform local = decompose(scene.nodes[track.node].transform);
        if (!track.translation.empty()) local.translation = sample(track.translation, seconds);
        if (!track.rotation.empty()) local.rotation = sample(track.rotation, seconds);
        if (!track.scale.empty()) local.scale = sample(track.scale, seconds);
        pose.world[track.node] = to_matrix(local);
    }
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const std::uint32_t parent = scene.nodes[node].parent;
        if (parent != no_index) pose.world[node] = pose.world[parent] * pose.world[node];
    }
    pose.frames.resize(scene.meshes.size());
    for (const MeshTrack& track : clip.mesh_tracks) {
        if (track.frames.empty()) continue;
        const KeySpan span = keys_around(track.frames.times, seconds);
        pose.frames[track.mesh] = {track.frames.values[span.before], track.frames.values[span.after], span.fraction};
    }
    return pose;
}

std::vector<Vec3> posed_points(const Scene& scene, const ScenePose& pose, std::size_t node) {
    const Node& owner = scene.nodes[node];
    const Mesh& mesh = scene.meshes[owner.mesh];
    const ScenePose::FrameBlend blend = pose.frames[owner.mesh];
    std::vector<Mat4> palette;
    if (!mesh.weights.empty()) {
        const Skin& skin = scene.skins[owner.skin];
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            palette.push_back(pose.world[skin.joints[i]] * skin.inverse_binds[i]);
        }
    }
    std::vector<Vec3> points = mesh.points;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (blend.from != no_index) {
            points[i] = glm::mix(mesh.frames[blend.from].points[i], mesh.frames[blend.to].points[i], blend.fraction);
        }
        Vec3 sum(0);
        float total = 0;
        for (const Influence influence : palette.empty() ? std::span<const Influence>() : mesh.weights.of(i)) {
            sum += influence.weight * transform_point(palette[influence.joint], points[i]);
            total += influence.weight;
        }
        points[i] = total > 0 ? sum / total : transform_point(pose.world[node], points[i]);
    }
    return points;
}

}  // namespace kiln
