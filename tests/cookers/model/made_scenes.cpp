#include "tests/cookers/model/made_scenes.h"

#include <cmath>
#include <numbers>
#include <random>

#include "formats/scene/transform.h"

namespace kiln::test {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;

class SceneDice {
public:
    explicit SceneDice(unsigned seed) : engine_(seed) {}

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine_() % count); }
    float between(float low, float high) { return low + (high - low) * static_cast<float>(below(10000)) / 9999; }
    Vec3 vector(float low, float high) { return Vec3{between(low, high), between(low, high), between(low, high)}; }
    Quat rotation(float most) {
        const Vec3 axis = vector(-1, 1);
        return rotation_about(axis, between(-most, most));
    }

private:
    std::mt19937 engine_;
};

Mesh triangle_soup(SceneDice& dice, std::uint32_t materials) {
    Mesh mesh{.uv_sets = {{}}};
    for (int i = 0; i < 12; ++i) {
        mesh.points.push_back(dice.vector(-2, 2));
        mesh.normals.values.push_back(dice.vector(-3, 3));
        mesh.uv_sets[0].values.emplace_back(dice.vector(-1, 2));
        mesh.colors.values.emplace_back(dice.vector(0, 1), 1);
    }
    for (int face = 0; face < 30; ++face) {
        mesh.face_materials.push_back(dice.below(materials));
        for (auto* indices : {&mesh.corners, &mesh.normals.indices, &mesh.uv_sets[0].indices, &mesh.colors.indices}) {
            for (int corner = 0; corner < 3; ++corner) indices->push_back(dice.below(12));
        }
    }
    return mesh;
}

void paint_second_half(Mesh& mesh) {
    std::fill(mesh.face_materials.begin() + std::ssize(mesh.face_materials) / 2, mesh.face_materials.end(), 1);
}

}  // namespace

Mesh quad_torus(std::uint32_t around, std::uint32_t across) {
    Mesh mesh{.uv_sets = {{}}};
    for (std::uint32_t i = 0; i <= around; ++i) {
        for (std::uint32_t j = 0; j <= across; ++j) {
            const Vec2 uv = Vec2(i, j) / Vec2(around, across);
            mesh.uv_sets[0].values.push_back(uv);
            if (i == around || j == across) continue;
            const Vec2 angle = uv * full_turn;
            const float radius = 1 + 0.1F * std::sin(3 * angle.x + 1) * std::cos(2 * angle.y);
            const float reach = 3 + radius * std::cos(angle.y);
            mesh.points.emplace_back(reach * std::cos(angle.x), radius * std::sin(angle.y), -reach * std::sin(angle.x));
            for (const auto& [u, v] : {std::pair(i, j), {i + 1, j}, {i + 1, j + 1}, {i, j + 1}}) {
                mesh.corners.push_back(u % around * across + v % across);
                mesh.uv_sets[0].indices.push_back(u * (across + 1) + v);
            }
            mesh.face_ends.push_back(static_cast<std::uint32_t>(mesh.corners.size()));
            mesh.face_materials.push_back(0);
        }
    }
    return mesh;
}

Scene scene_of_materials(std::uint32_t count) {
    Scene scene;
    for (std::uint32_t i = 0; i < count; ++i) scene.materials.push_back({.name = std::to_string(i)});
    return scene;
}

Scene scene_showing(Mesh mesh) {
    Scene scene = scene_of_materials(2);
    scene.meshes.push_back(std::move(mesh));
    scene.nodes.push_back({.name = "part", .mesh = 0});
    return scene;
}

Scene rigid_scene(unsigned seed) {
    SceneDice dice(seed);
    Scene scene = scene_of_materials(4);
    for (std::uint32_t i = 0; i < 5; ++i) {
        scene.meshes.push_back(i % 2 == 0 ? quad_torus(5 + i, 4) : triangle_soup(dice, 3));
    }
    Clip clip{.name = "move", .frame_count = 2, .frame_rate = 1};
    for (std::uint32_t i = 0; i < 7; ++i) {
        Transform transform{dice.vector(-5, 5), dice.rotation(3), dice.vector(0.7F, 1.4F)};
        if (dice.below(3) == 0) transform.scale.x *= -1;
        scene.nodes.push_back({.name = std::to_string(i),
                               .parent = i == 0 || dice.below(3) == 0 ? no_index : dice.below(i),
                               .transform = to_matrix(transform),
                               .mesh = i < 4 ? i : dice.below(2)});
        if (i % 3 != 2) continue;
        NodeTrack& track = clip.node_tracks.emplace_back(NodeTrack{.node = i});
        track.translation.add(0, dice.vector(-5, 5));
        track.rotation.add(0, dice.rotation(3));
    }
    scene.clips.push_back(clip);
    return scene;
}

Scene skinned_scene(unsigned seed, std::uint32_t joints, std::uint32_t influences) {
    constexpr std::uint32_t around = 32;
    constexpr std::uint32_t across = 6;
    SceneDice dice(seed);
    Scene scene = scene_showing(quad_torus(around, across));
    Mesh& mesh = scene.meshes[0];
    paint_second_half(mesh);
    scene.nodes[0].skin = append(scene.skins, {});
    Clip clip{.name = "bend", .frame_count = 5, .frame_rate = 4};
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        const Mat4 world = to_matrix({mesh.points[joint * around / joints * across], dice.rotation(3)});
        scene.skins[0].joints.push_back(append(scene.nodes, {.name = "joint", .parent = 0, .transform = world}));
        scene.skins[0].inverse_binds.push_back(glm::inverse(world));
        NodeTrack& track = clip.node_tracks.emplace_back(NodeTrack{.node = joint + 1});
        for (const float time : {0.0F, 1.0F}) track.rotation.add(time, decompose(world).rotation * dice.rotation(0.3F));
    }
    for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
        const std::uint32_t ring = point / across;
        const std::uint32_t count = ring < around / 3 ? 1 : 1 + dice.below(influences);
        for (std::uint32_t i = 0; i < count; ++i) {
            mesh.weights.influences.push_back({(ring * joints / around + i) % joints, dice.between(0.1F, 2)});
        }
        mesh.weights.ends.push_back(static_cast<std::uint32_t>(mesh.weights.influences.size()));
    }
    scene.clips.push_back(clip);
    return scene;
}

Scene framed_scene(unsigned seed) {
    SceneDice dice(seed);
    Scene scene = scene_showing(quad_torus(20, 8));
    paint_second_half(scene.meshes[0]);
    scene.nodes[0].transform = to_matrix({dice.vector(-3, 3), dice.rotation(3)});
    Clip clip{.name = "wobble", .frame_count = 3, .frame_rate = 2, .mesh_tracks = {{}}};
    for (std::uint32_t frame = 0; frame < 3; ++frame) {
        VertexFrame& shape = scene.meshes[0].frames.emplace_back(VertexFrame{scene.meshes[0].points});
        const Vec3 sway = dice.vector(-0.5F, 0.5F);
        for (Vec3& point : shape.points) point += sway * std::sin(point.x);
        clip.mesh_tracks[0].frames.add(static_cast<float>(frame) / 2, frame);
    }
    scene.clips.push_back(clip);
    return scene;
}

Scene labelled(Scene scene) {
    for (std::size_t number = 0; number < scene.meshes.size(); ++number) {
        Mesh& mesh = scene.meshes[number];
        mesh.uv_sets.resize(2);
        mesh.uv_sets[1] = {.indices = mesh.corners};
        for (std::size_t point = 0; point < mesh.points.size(); ++point)
            mesh.uv_sets[1].values.emplace_back(point, number);
    }
    return scene;
}

}  // namespace kiln::test
