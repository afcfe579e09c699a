#include "tests/support/animated_models.h"

#include <algorithm>
#include <numbers>
#include <random>

#include "formats/pack/io/linker.h"
#include "formats/scene/transform.h"
#include "formats/scene/validate.h"
#include "player/runtime/sampling.h"

namespace kiln::test {

PlayableModel::PlayableModel(const Scene& scene, const ModelOptions& options) {
    validate(scene, {});
    Diagnostics diagnostics;
    CookedModel cooked = cook_model(scene, options, diagnostics);
    bytes_ =
        pack::to_bytes(pack::link({{"model", cooked.asset, std::vector<std::string>(cooked.textures.size(), "t")}}));
    reader_ = std::make_unique<pack::Reader>(bytes_);
    view_ = pack::open_model(*reader_, reader_->assets()[0]);
}

runtime::Pose PlayableModel::pose_at(float seconds, std::size_t clip_number) const {
    runtime::Pose pose = runtime::rest_pose(view_);
    runtime::apply_clip(view_, clip(clip_number), seconds, pose);
    return pose;
}

std::vector<Mat4> PlayableModel::world(const runtime::Pose& pose) const {
    std::vector<pack::Affine> rows;
    runtime::world_matrices(view_, pose, rows);
    std::vector<Mat4> matrices(rows.size(), Mat4(1));
    for (std::size_t node = 0; node < rows.size(); ++node) {
        for (int at = 0; at < 12; ++at) matrices[node][at % 4][at / 4] = rows[node][at];
    }
    return matrices;
}

Scene skinned_tube(std::uint32_t joints, std::uint32_t sides, std::uint32_t rings_for_each_joint) {
    Scene scene{.nodes = {{.name = "tube", .mesh = 0, .skin = 0}}, .meshes = {{}}, .materials = {{}}, .skins = {{}}};
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        const Mat4 step = to_matrix({.translation = {0, joint == 0 ? 0 : 1, 0}});
        scene.skins[0].joints.push_back(
            append(scene.nodes, {.name = fmt::format("joint{}", joint), .parent = joint, .transform = step}));
        scene.skins[0].inverse_binds.push_back(to_matrix({.translation = {0, -static_cast<float>(joint), 0}}));
    }
    Mesh& mesh = scene.meshes[0];
    const auto add_point = [&](Vec3 point) {
        const float place = std::clamp(point.y - 0.5F, 0.0F, static_cast<float>(joints - 1));
        const auto lower = static_cast<std::uint32_t>(place);
        const float share = place - static_cast<float>(lower);
        mesh.weights.influences.push_back({lower, 1 - share});
        if (share > 0) mesh.weights.influences.push_back({lower + 1, share});
        mesh.weights.ends.push_back(static_cast<std::uint32_t>(mesh.weights.influences.size()));
        return append(mesh.points, point);
    };
    const std::uint32_t rings = joints * rings_for_each_joint + 1;
    for (std::uint32_t point = 0; point < rings * sides; ++point) {
        const std::uint32_t ring = point / sides;
        const double angle = 2 * std::numbers::pi * (point % sides) / sides;
        const double radius = 0.3 + 0.05 * std::sin(ring);
        add_point(
            {radius * std::sin(angle), static_cast<double>(ring) / rings_for_each_joint, radius * std::cos(angle)});
    }
    const std::uint32_t bottom = add_point({0, 0, 0});
    const std::uint32_t top = add_point({0, joints, 0});
    for (std::uint32_t a = 0; a < rings * sides; ++a) {
        const std::uint32_t b = a - a % sides + (a + 1) % sides;
        if (a < sides) mesh.corners.insert(mesh.corners.end(), {b, a, bottom});
        if (a + sides < rings * sides) {
            mesh.corners.insert(mesh.corners.end(), {a, b, b + sides, a, b + sides, a + sides});
        } else {
            mesh.corners.insert(mesh.corners.end(), {a, b, top});
        }
    }
    mesh.face_materials.resize(mesh.face_count());
    return scene;
}

Clip swaying_clip(const Scene& tube, std::uint32_t frames, unsigned seed) {
    std::mt19937 random(seed);
    const auto number = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    Clip clip{.name = fmt::format("sway{}", seed), .frame_count = frames, .frame_rate = 24};
    for (const std::uint32_t node : tube.skins[0].joints) {
        NodeTrack& track = clip.node_tracks.emplace_back(NodeTrack{node});
        const Vec3 swing(number(), number(), number());
        const Vec3 twist(number(), number(), number());
        const float speed = 3 + 2 * number();
        for (std::uint32_t frame = 0; frame < frames; ++frame) {
            const float time = static_cast<float>(frame) / clip.frame_rate;
            track.rotation.add(time, rotation_about(swing, 0.5 * std::sin(speed * time)) *
                                         rotation_about(twist, 0.2 * std::cos(1.7 * speed * time)));
            track.translation.add(time, Vec3(tube.nodes[node].transform[3]) + (node == 1 ? swing * time : Vec3(0)));
        }
    }
    return clip;
}

}  // namespace kiln::test
