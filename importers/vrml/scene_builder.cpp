#include "importers/vrml/scene_builder.h"

#include <algorithm>
#include <numbers>

#include "formats/base/portable_math.h"
#include "formats/scene/mesh_editing.h"
#include "formats/scene/transform.h"

namespace kiln::vrml {
namespace {

constexpr float right_angle = std::numbers::pi_v<float> / 2;

// Turns -Z to `direction`, keeping +Y as near to up as it can be.
Mat4 facing(Vec3 position, Vec3 direction) {
    const Vec3 z = -unit_or(direction, Vec3(0, 0, -1));
    const Vec3 x = unit_or(glm::cross(Vec3(0, 1, 0), z), Vec3(1, 0, 0));
    return {Vec4(x, 0), Vec4(glm::cross(z, x), 0), Vec4(z, 0), Vec4(position, 1)};
}

// VRML 1.0 dims a spot by the cosine to the power of 128 times its rate. This is where it has lost a tenth.
float bright_angle(float drop_off_rate) {
    if (drop_off_rate <= 0) return right_angle;
    return static_cast<float>(portable::acos(portable::pow(0.9, 1 / (128 * std::max(drop_off_rate, 1e-4F)))));
}

}  // namespace

std::uint32_t SceneBuilder::add_node(std::string_view name, std::uint32_t parent, const Mat4& transform) {
    return append(scene.nodes, {.name = std::string(name), .parent = parent, .transform = transform});
}

void SceneBuilder::close_node(std::uint32_t node, bool moves) {
    if (moves) last_moving_ = std::max(last_moving_.value_or(0), node);
    Node& owner = scene.nodes[node];
    const Node& last = scene.nodes.back();
    if (!last.name.empty() || last_moving_ == scene.nodes.size() - 1) return;
    if (&owner == &last) {
        scene.nodes.pop_back();
    } else if (&owner + 1 == &last && last.mesh != no_index) {
        // A game may turn the node about its origin, so that must stay where the file put it.
        const bool has_origin = moves || owner.transform != Mat4(1) || owner.pivot != Vec3(0);
        if (has_origin && (last.transform != Mat4(1) || last.pivot != Vec3(0))) return;
        if (!has_origin) owner.pivot = last.pivot;
        owner.mesh = last.mesh;
        owner.transform *= last.transform;
        scene.nodes.pop_back();
    }
}

std::uint32_t SceneBuilder::add_mesh(Mesh mesh, std::string_view name) {
    if (mesh.corners.empty()) return no_index;
    mesh.name = name;
    // Browsers smooth across faces that meet, whether or not they share indices.
    if (mesh.normals.empty() && mesh.crease_angle > 0) weld_points(mesh);
    return append(scene.meshes, std::move(mesh));
}

void SceneBuilder::add_shape(std::uint32_t mesh, std::string_view name, std::uint32_t parent, const Mat4& transform) {
    if (mesh != no_index) scene.nodes[add_node(name, parent, transform)].mesh = mesh;
}

void SceneBuilder::add_camera(const Element& camera, std::uint32_t parent, const Mat4& transform) {
    const bool is_vrml1 = camera.version == Version::vrml1;
    Camera made{.orthographic = camera.type == Type::orthographic_camera};
    made.vertical_fov =
        std::clamp(camera.real(is_vrml1 ? "heightAngle" : "fieldOfView", made.vertical_fov), 1e-3F, 3.14F);
    made.height = camera.real("height", made.height);
    made.near = std::max(camera.real("nearDistance", 0), 0.0F);
    made.far = std::max(camera.real("farDistance", 0), 0.0F);
    const Mat4 local =
        to_matrix({camera.vec3("position", Vec3(0, 0, is_vrml1 ? 1 : 10)), camera.rotation("orientation")});
    const std::span<const std::string> description = camera.texts("description");
    const std::string_view name = camera.name.empty() && !description.empty() ? description[0] : camera.name;
    scene.nodes[add_node(name, parent, transform * local)].camera = append(scene.cameras, made);
}

void SceneBuilder::add_light(const Element& light, std::uint32_t parent, const Mat4& transform) {
    if (!light.flag("on", true)) {
        report.dropped(light.place, "lights that are switched off");
        return;
    }
    const bool is_vrml1 = light.version == Version::vrml1;
    Light made{.color = glm::clamp(light.vec3("color", Vec3(1)), 0.0F, 1.0F), .intensity = light.real("intensity", 1)};
    Vec3 position(0);
    if (light.type == Type::directional_light) {
        made.kind = Light::Kind::directional;
    } else {
        position = light.vec3("location", Vec3(0, 0, is_vrml1 ? 1 : 0));
        made.range = is_vrml1 ? 0 : std::max(light.real("radius", 100), 0.0F);
    }
    if (light.type == Type::spot_light) {
        const float beam = is_vrml1 ? bright_angle(light.real("dropOffRate", 0)) : light.real("beamWidth", right_angle);
        made.kind = Light::Kind::spot;
        made.outer_angle = std::clamp(light.real("cutOffAngle", made.outer_angle), 0.0F, right_angle);
        made.inner_angle = std::clamp(beam, 0.0F, made.outer_angle);
    }
    const Mat4 local = facing(position, light.vec3("direction", Vec3(0, 0, -1)));
    scene.nodes[add_node(light.name, parent, transform * local)].light = append(scene.lights, made);
}

}  // namespace kiln::vrml
