#include "cookers/model/orient.h"

#include <utility>

#include "formats/scene/validate.h"

namespace kiln {
namespace {

// Swaps and negates components, where a matrix would also round them.
class AxisChange {
public:
    AxisChange(bool from_z_up, double scale) : turns_(from_z_up), scale_(scale) {}

    Vec3 direction(Vec3 v) const { return turns_ ? Vec3(v.x, v.z, 0 - v.y) : v; }
    Vec3 point(Vec3 v) const { return Vec3(glm::dvec3(direction(v)) * scale_); }
    float length(float value) const { return static_cast<float>(value * scale_); }
    Vec3 stretch(Vec3 v) const { return turns_ ? Vec3(v.x, v.z, v.y) : v; }
    Quat rotation(Quat q) const { return {q.w, direction({q.x, q.y, q.z})}; }

    // The same motion, between spaces that have both been changed.
    Mat4 transform(const Mat4& m) const {
        const Vec3 y = direction(turns_ ? m[2] : m[1]);
        const Vec3 z = direction(turns_ ? 0.0F - m[1] : m[2]);
        return {Vec4(direction(m[0]), 0), Vec4(y, 0), Vec4(z, 0), Vec4(point(m[3]), 1)};
    }

private:
    bool turns_;
    double scale_;
};

void change_mesh(Mesh& mesh, const AxisChange& change) {
    const auto change_shape = [&](std::vector<Vec3>& points, std::vector<Vec3>& normals) {
        for (Vec3& point : points) point = change.point(point);
        for (Vec3& normal : normals) normal = change.direction(normal);
    };
    change_shape(mesh.points, mesh.normals.values);
    for (VertexFrame& frame : mesh.frames) change_shape(frame.points, frame.normals);
}

void change_scene(Scene& scene, const AxisChange& change) {
    for (Node& node : scene.nodes) {
        node.transform = change.transform(node.transform);
        node.pivot = change.point(node.pivot);
    }
    for (Mesh& mesh : scene.meshes) change_mesh(mesh, change);
    for (Skin& skin : scene.skins) {
        for (Mat4& inverse_bind : skin.inverse_binds) inverse_bind = change.transform(inverse_bind);
    }
    for (Clip& clip : scene.clips) {
        for (NodeTrack& track : clip.node_tracks) {
            for (Vec3& value : track.translation.values) value = change.point(value);
            for (Quat& value : track.rotation.values) value = change.rotation(value);
            for (Vec3& value : track.scale.values) value = change.stretch(value);
        }
    }
    for (Camera& camera : scene.cameras) {
        for (float* length : {&camera.height, &camera.near, &camera.far}) *length = change.length(*length);
    }
    for (Light& light : scene.lights) light.range = change.length(light.range);
}

// Nodes whose own space matters to something besides a camera or light.
std::vector<bool> spaces_in_use(const Scene& scene) {
    std::vector<bool> used(scene.nodes.size());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        if (scene.nodes[i].mesh != no_index) used[i] = true;
        if (scene.nodes[i].parent != no_index) used[scene.nodes[i].parent] = true;
    }
    for (const Skin& skin : scene.skins) {
        for (const std::uint32_t joint : skin.joints) used[joint] = true;
    }
    return used;
}

// Cameras and lights face -Z whichever way is up, so their spaces are turned back. One that shares its node's space
// with something else gets a child node for that.
void aim_cameras_and_lights(Scene& scene) {
    constexpr float half_root_two = 0.70710678F;
    const Quat quarter_turn(half_root_two, -half_root_two, 0, 0);
    const Mat4 turn(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);
    const std::vector<bool> in_use = spaces_in_use(scene);
    std::vector<bool> turned(in_use.size());
    for (std::uint32_t i = 0; i < in_use.size(); ++i) {
        Node& node = scene.nodes[i];
        if (node.camera == no_index && node.light == no_index) continue;
        if (in_use[i]) {
            append(scene.nodes, {.name = node.name,
                                 .parent = i,
                                 .transform = turn,
                                 .camera = std::exchange(node.camera, no_index),
                                 .light = std::exchange(node.light, no_index)});
        } else {
            node.transform = node.transform * turn;
            node.pivot = Vec4(node.pivot, 1) * turn;
            turned[i] = true;
        }
    }
    for (Clip& clip : scene.clips) {
        for (NodeTrack& track : clip.node_tracks) {
            if (!turned[track.node]) continue;
            for (Quat& value : track.rotation.values) value = value * quarter_turn;
            for (Vec3& value : track.scale.values) std::swap(value.y, value.z);
        }
    }
}

void flip_v(Mesh& mesh) {
    for (Attribute<Vec2>& uvs : mesh.uv_sets) {
        for (Vec2& uv : uvs.values) uv.y = 1 - uv.y;
    }
}

}  // namespace

void orient_scene(Scene& scene, const ModelOptions& options) {
    const bool from_z_up = options.up == SourceUp::automatic ? scene.up == UpAxis::z : options.up == SourceUp::z;
    scene.up = UpAxis::y;
    if (from_z_up || options.scale != 1) change_scene(scene, {from_z_up, options.scale});
    if (options.scale > 1) validate(scene, {});
    if (from_z_up) aim_cameras_and_lights(scene);
    if (!options.flip_v) return;
    for (Mesh& mesh : scene.meshes) flip_v(mesh);
}

}  // namespace kiln
