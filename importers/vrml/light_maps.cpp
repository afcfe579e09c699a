#include "importers/vrml/light_maps.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/base/strings.h"
#include "formats/scene/scene_pose.h"

namespace kiln::vrml {
namespace {

// Every face of a scene at rest, instance by instance.
struct PlacedFaces {
    struct Face {
        const Mesh* mesh;
        std::size_t face;
        std::size_t first_point;  // of its instance, in `points`

        std::size_t size() const { return mesh->face_end(face) - mesh->face_begin(face); }
        std::size_t corner(std::size_t i) const { return mesh->face_begin(face) + i % size(); }
    };

    explicit PlacedFaces(const Scene& scene) {
        const ScenePose pose = rest_pose(scene);
        for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
            if (scene.nodes[node].mesh == no_index) continue;
            const Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
            for (std::size_t face = 0; face < mesh.face_count(); ++face) faces.push_back({&mesh, face, points.size()});
            for (const Vec3 point : posed_points(scene, pose, node)) points.push_back(point);
        }
    }

    Vec3 point(const Face& face, std::size_t i) const {
        return points[face.first_point + face.mesh->corners[face.corner(i)]];
    }
    glm::dvec3 center(const Face& face) const {
        glm::dvec3 sum(0);
        for (std::size_t i = 0; i < face.size(); ++i) sum += glm::dvec3(point(face, i));
        return sum / static_cast<double>(face.size());
    }

    std::vector<Vec3> points;
    std::vector<Face> faces;
};

// Finds for each face of one scene a face of the other that lies in the same place, and uses each once.
class FacePairing {
public:
    struct Pair {
        PlacedFaces::Face face;
        std::size_t shift;  // its corner that lies on the first corner of the face asked about
    };

    FacePairing(const PlacedFaces& asked, const PlacedFaces& offered) : asked_(asked), offered_(offered) {
        Bounds bounds;
        for (const Vec3 point : offered.points) bounds.add(point);
        const glm::dvec3 reach = glm::max(glm::abs(bounds.min), glm::abs(bounds.max));
        tolerance_ = std::max(
            {1e-4 * glm::distance(glm::dvec3(bounds.min), glm::dvec3(bounds.max)), 1e-6 * glm::length(reach), 1e-30});
        // Backwards, so that faces asked for in the file's order come off the end of their cell.
        for (std::size_t face = offered.faces.size(); face-- > 0;) {
            cells_[cell_of(offered.center(offered.faces[face]))].push_back(face);
        }
    }

    std::optional<Pair> take(const PlacedFaces::Face& face) {
        const glm::dvec3 center = asked_.center(face);
        if (auto pair = take_from(cell_of(center), face)) return pair;
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec3 side(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
            if (auto pair = take_from(cell_of(center + side * tolerance_), face)) return pair;
        }
        return std::nullopt;
    }

private:
    using Cell = std::array<double, 3>;

    Cell cell_of(glm::dvec3 point) const {
        const glm::dvec3 cell = glm::floor(point / (2 * tolerance_));
        return {cell.x, cell.y, cell.z};
    }

    std::optional<std::size_t> shift_between(const PlacedFaces::Face& face, const PlacedFaces::Face& other) const {
        if (face.size() != other.size()) return std::nullopt;
        for (std::size_t shift = 0; shift < face.size(); ++shift) {
            std::size_t i = 0;
            while (i < face.size() &&
                   glm::distance(asked_.point(face, i), offered_.point(other, i + shift)) <= tolerance_)
                ++i;
            if (i == face.size()) return shift;
        }
        return std::nullopt;
    }

    std::optional<Pair> take_from(const Cell& cell, const PlacedFaces::Face& face) {
        constexpr std::size_t most_candidates = 256;  // keeps a heap of faces at one spot from taking quadratic time
        const auto found = cells_.find(cell);
        if (found == cells_.end()) return std::nullopt;
        std::vector<std::size_t>& faces = found->second;
        for (std::size_t back = 1; back <= std::min(faces.size(), most_candidates); ++back) {
            const PlacedFaces::Face& other = offered_.faces[faces[faces.size() - back]];
            if (const std::optional<std::size_t> shift = shift_between(face, other)) {
                faces.erase(faces.end() - static_cast<std::ptrdiff_t>(back));
                return Pair{other, *shift};
            }
        }
        return std::nullopt;
    }

    const PlacedFaces& asked_;
    const PlacedFaces& offered_;
    double tolerance_ = 0;
    std::map<Cell, std::vector<std::size_t>> cells_;
};

void give_each_instance_a_mesh(Scene& scene) {
    std::vector<std::vector<std::uint32_t>> copies(scene.meshes.size());
    std::vector<bool> taken(scene.meshes.size());
    for (Node& node : scene.nodes) {
        const std::uint32_t mesh = node.mesh;
        if (mesh == no_index) continue;
        if (taken[mesh]) copies[mesh].push_back(node.mesh = append(scene.meshes, scene.meshes[mesh]));
        taken[mesh] = true;
    }
    for (Clip& clip : scene.clips) {
        for (const MeshTrack& track : std::vector(clip.mesh_tracks)) {
            for (const std::uint32_t copy : copies[track.mesh]) clip.mesh_tracks.push_back({copy, track.frames});
        }
    }
}

// The materials of the result: one for each pairing of a material with a light map that occurs.
class LitMaterials {
public:
    LitMaterials(const Scene& scene, const Scene& baked) : scene_(scene), baked_(baked) {}

    std::uint32_t find(std::uint32_t base, std::uint32_t light) {
        const TextureUse* map = find_slot(baked_.materials[light], TextureRole::base_color);
        const auto [entry, is_new] = indices_.try_emplace({base, map ? light : no_index});
        if (!is_new) return entry->second;
        Material material = scene_.materials[base];
        if (map) {
            TextureUse& slot = material.slots.emplace_back(*map);
            slot.role = TextureRole::lightmap;
            slot.uv_set = 1;
            material.unlit = true;
        }
        return entry->second = append(materials, std::move(material));
    }

    std::vector<Material> materials;

private:
    const Scene& scene_;
    const Scene& baked_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> indices_;
};

void copy_uvs(Mesh& mesh, std::size_t face, const FacePairing::Pair& pair) {
    if (pair.face.mesh->uv_sets.empty()) return;
    const Attribute<Vec2>& from = pair.face.mesh->uv_sets[0];
    mesh.uv_sets.resize(2);
    Attribute<Vec2>& to = mesh.uv_sets[1];
    to.indices.resize(mesh.corners.size(), no_index);
    for (std::size_t i = 0; i < pair.face.size(); ++i) {
        const std::uint32_t index = from.indices[pair.face.corner(i + pair.shift)];
        if (index != no_index) to.indices[mesh.face_begin(face) + i] = append(to.values, from.values[index]);
    }
}

}  // namespace

void add_light_maps(Scene& scene, const Scene& baked, const Location& baked_file, std::string_view scene_file) {
    if (std::ranges::all_of(baked.materials, [](const Material& material) { return material.slots.empty(); })) {
        fail(baked_file, "lightmap-mismatch", "this file has no textures, so it cannot supply light maps");
    }
    give_each_instance_a_mesh(scene);
    const PlacedFaces asked(scene);
    const PlacedFaces offered(baked);
    if (asked.faces.size() != offered.faces.size()) {
        fail(baked_file, "lightmap-mismatch", "this file has {} and '{}' has {}; export both from the same mesh",
             counted(offered.faces.size(), "face"), scene_file, asked.faces.size());
    }
    FacePairing pairing(asked, offered);
    LitMaterials lit(scene, baked);
    for (const PlacedFaces::Face& face : asked.faces) {
        const std::optional<FacePairing::Pair> pair = pairing.take(face);
        if (!pair) {
            const glm::dvec3 center = asked.center(face);
            fail(baked_file, "lightmap-mismatch",
                 "this file lacks the face that '{}' has at ({:.4g}, {:.4g}, {:.4g}); export both from the same mesh",
                 scene_file, center.x, center.y, center.z);
        }
        Mesh& mesh = scene.meshes[static_cast<std::size_t>(face.mesh - scene.meshes.data())];
        const std::uint32_t light = pair->face.mesh->face_materials[pair->face.face];
        mesh.face_materials[face.face] = lit.find(mesh.face_materials[face.face], light);
        if (!baked.materials[light].slots.empty()) copy_uvs(mesh, face.face, *pair);
    }
    scene.materials = std::move(lit.materials);
}

}  // namespace kiln::vrml
