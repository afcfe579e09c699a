#include "formats/scene/summary.h"

#include <set>

#include "formats/scene/scene_pose.h"
#include "formats/scene/transform.h"
#include "formats/scene/triangulate.h"

namespace kiln {
namespace {

// Whether the faces of this instance must be reversed to face outwards.
bool is_mirrored(const Scene& scene, const ScenePose& pose, std::size_t node) {
    const SkinWeights& weights = scene.meshes[scene.nodes[node].mesh].weights;
    if (weights.influences.empty()) return mirrors(pose.world[node]);
    const Skin& skin = scene.skins[scene.nodes[node].skin];
    const std::uint32_t joint = weights.influences[0].joint;
    return mirrors(pose.world[skin.joints[joint]] * skin.inverse_binds[joint]);
}

}  // namespace

SceneSummary summarize(Scene scene) {
    SceneSummary summary;
    for (Mesh& mesh : scene.meshes) triangulate(mesh);
    const ScenePose pose = rest_pose(scene);
    std::vector<bool> mesh_seen(scene.meshes.size());
    std::vector<bool> material_used(scene.materials.size());
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const std::uint32_t shown = scene.nodes[node].mesh;
        if (shown == no_index) continue;
        const Mesh& mesh = scene.meshes[shown];
        summary.triangles += mesh.face_count();
        if (!mesh_seen[shown]) {
            mesh_seen[shown] = true;
            summary.stored_triangles += mesh.face_count();
            summary.vertex_colors |= !mesh.colors.empty();
            for (const std::uint32_t material : mesh.face_materials) material_used[material] = true;
        }
        const std::vector<Vec3> points = posed_points(scene, pose, node);
        const double sign = is_mirrored(scene, pose, node) ? -1 : 1;
        for (std::size_t corner = 0; corner < mesh.corners.size(); corner += 3) {
            const auto at = [&](std::size_t k) { return glm::dvec3(points[mesh.corners[corner + k]]); };
            summary.area += glm::length(glm::cross(at(1) - at(0), at(2) - at(0))) / 2;
            summary.volume += sign * glm::dot(at(0), glm::cross(at(1), at(2))) / 6;
        }
        for (const std::uint32_t point : mesh.corners) summary.bounds.add(points[point]);
    }
    for (std::uint32_t material = 0; material < material_used.size(); ++material) {
        if (material_used[material]) summary.materials.push_back(material);
    }
    std::set<std::uint32_t> joints;
    for (const Skin& skin : scene.skins) joints.insert(skin.joints.begin(), skin.joints.end());
    summary.joints = joints.size();
    return summary;
}

}  // namespace kiln
