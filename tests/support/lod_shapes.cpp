#include "tests/support/lod_shapes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

namespace kiln::test {
namespace {

using Place = std::array<double, 3>;

Place place_of(const glm::dvec3& corner) {
    return {corner.x, corner.y, corner.z};
}

// The six corners of each cell of a grid whose points are numbered row by row.
std::vector<std::uint32_t> grid_corners(std::uint32_t size) {
    std::vector<std::uint32_t> corners;
    for (std::uint32_t row = 0; row < size; ++row) {
        for (std::uint32_t column = 0; column < size; ++column) {
            const std::uint32_t first = row * (size + 1) + column;
            for (const std::uint32_t step : {0U, 1U, size + 2, 0U, size + 2, size + 1}) corners.push_back(first + step);
        }
    }
    return corners;
}

}  // namespace

Mesh height_field(std::uint32_t size, const std::function<float(float, float)>& height) {
    Mesh mesh{.corners = grid_corners(size), .uv_sets = {{}}};
    for (std::uint32_t row = 0; row <= size; ++row) {
        for (std::uint32_t column = 0; column <= size; ++column) {
            const Vec2 place = Vec2(column, row) / static_cast<float>(size);
            mesh.points.emplace_back(place, height(place.x, place.y));
            mesh.uv_sets[0].values.push_back(place);
        }
    }
    mesh.uv_sets[0].indices = mesh.corners;
    mesh.face_materials.resize(mesh.face_count());
    return mesh;
}

Mesh tiled_cube(std::uint32_t size) {
    const Mesh sheet = height_field(size, [](float, float) { return 0.0F; });
    Mesh mesh{.uv_sets = {{}}};
    std::map<Place, std::uint32_t> numbers;
    for (std::uint32_t face = 0; face < 6; ++face) {
        const int axis = static_cast<int>(face % 3);
        Vec3 normal(0);
        normal[axis] = face < 3 ? 1 : -1;
        mesh.normals.values.push_back(normal);
        const auto first_uv = static_cast<std::uint32_t>(mesh.uv_sets[0].values.size());
        for (const Vec3& point : sheet.points)
            mesh.uv_sets[0].values.emplace_back(point.x + 2 * static_cast<float>(face), point.y);
        for (const std::uint32_t corner : sheet.corners) {
            Vec3 point = normal;
            point[(axis + (face < 3 ? 1 : 2)) % 3] = 2 * sheet.points[corner].x - 1;
            point[(axis + (face < 3 ? 2 : 1)) % 3] = 2 * sheet.points[corner].y - 1;
            const auto [entry, is_new] =
                numbers.try_emplace(place_of(point), static_cast<std::uint32_t>(mesh.points.size()));
            if (is_new) mesh.points.push_back(point);
            mesh.corners.push_back(entry->second);
            mesh.normals.indices.push_back(face);
            mesh.uv_sets[0].indices.push_back(first_uv + corner);
        }
    }
    mesh.face_materials.resize(mesh.face_count());
    return mesh;
}

Mesh lumpy_ball(std::uint32_t size, std::uint32_t seed) {
    Mesh mesh = tiled_cube(size);
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
        const Vec3 sum = mesh.points[mesh.corners[3 * face]] + mesh.points[mesh.corners[3 * face + 1]] +
                         mesh.points[mesh.corners[3 * face + 2]];
        mesh.face_materials[face] = sum.y > 1.5F ? 1 : sum.y < -1.5F ? 2 : 0;
    }
    std::mt19937 random(seed);
    const auto wave = [&] { return static_cast<float>(random() % 600) / 100 - 3; };
    const Vec3 first{wave(), wave(), wave()};
    const Vec3 second{wave(), wave(), wave()};
    for (Vec3& point : mesh.points) {
        point = glm::normalize(point);
        point *= 1 + 0.1F * std::sin(glm::dot(point, first)) + 0.04F * std::sin(2 * glm::dot(point, second));
    }
    mesh.normals = {};
    if (seed % 2 == 1) mesh.face_smoothing.resize(mesh.face_count());
    return mesh;
}

Mesh triangle_soup(std::uint32_t seed) {
    std::mt19937 random(seed);
    const auto below = [&](std::size_t count) { return static_cast<std::uint32_t>(random() % count); };
    Mesh mesh{.uv_sets = {{.values = {{0, 0}, {1, 0}, {0.5F, 3}}}}};
    mesh.points.resize(4 + below(80));
    const std::uint32_t lattice = 1 + below(6);
    for (Vec3& point : mesh.points) point = Vec3{below(lattice), below(lattice), below(lattice)};
    const std::uint32_t reach = 3 + below(6);
    const std::uint32_t materials = 1 + below(3);
    const std::uint32_t uvs = 1 + below(3);
    for (std::uint32_t faces = 1 + below(200); faces > 0; --faces) {
        const std::uint32_t near = below(mesh.points.size());
        for (int side = 0; side < 3; ++side) {
            mesh.corners.push_back((near + below(reach)) % static_cast<std::uint32_t>(mesh.points.size()));
            mesh.uv_sets[0].indices.push_back(below(uvs));
        }
        mesh.face_materials.push_back(below(materials));
    }
    return mesh;
}

void add_piece(Mesh& mesh, const Mesh& piece, float scale, Vec3 offset) {
    const auto join = [](auto& values, auto& indices, const auto& more_values, const auto& more_indices) {
        for (const std::uint32_t index : more_indices)
            indices.push_back(index + static_cast<std::uint32_t>(values.size()));
        values.insert(values.end(), more_values.begin(), more_values.end());
    };
    std::vector<Vec3> points = piece.points;
    for (Vec3& point : points) point = point * scale + offset;
    join(mesh.points, mesh.corners, points, piece.corners);
    join(mesh.normals.values, mesh.normals.indices, piece.normals.values, piece.normals.indices);
    mesh.uv_sets.resize(1);
    join(mesh.uv_sets[0].values, mesh.uv_sets[0].indices, piece.uv_sets[0].values, piece.uv_sets[0].indices);
    mesh.face_materials.insert(mesh.face_materials.end(), piece.face_materials.begin(), piece.face_materials.end());
}

Scene one_mesh_scene(Mesh mesh) {
    Scene scene{.nodes = {{.name = "shape", .mesh = 0}}};
    for (std::uint32_t i = 0; i <= std::ranges::max(mesh.face_materials); ++i) {
        scene.materials.emplace_back().name = std::to_string(i);
    }
    scene.meshes.push_back(std::move(mesh));
    return scene;
}

void add_bending_spine(Scene& scene, std::uint32_t joints) {
    const float spacing = 2 / static_cast<float>(joints - 1);
    Skin skin;
    Clip clip{.name = "bend", .frame_count = 2, .frame_rate = 1};
    for (std::uint32_t i = 0; i < joints; ++i) {
        Node joint{.name = std::to_string(i), .parent = i == 0 ? no_index : skin.joints.back()};
        joint.transform[3].y = i == 0 ? -1 : spacing;
        skin.joints.push_back(append(scene.nodes, joint));
        skin.inverse_binds.emplace_back(1)[3].y = 1 - spacing * static_cast<float>(i);
        NodeTrack& track = clip.node_tracks.emplace_back(NodeTrack{.node = skin.joints.back()});
        track.rotation.add(0, Quat(1, 0, 0, 0));
        track.rotation.add(1, Quat(std::cos(spacing / 4), 0, 0, std::sin(spacing / 4)));
    }
    SkinWeights& weights = scene.meshes[0].weights;
    for (const Vec3& point : scene.meshes[0].points) {
        const float along = (std::clamp(point.y, -1.0F, 0.999F) + 1) / spacing;
        const auto below = static_cast<std::uint32_t>(along);
        weights.influences.push_back({below, 1 - (along - std::floor(along))});
        weights.influences.push_back({below + 1, along - std::floor(along)});
        weights.ends.push_back(static_cast<std::uint32_t>(weights.influences.size()));
    }
    scene.nodes[0].skin = append(scene.skins, std::move(skin));
    scene.clips.push_back(std::move(clip));
}

std::vector<std::array<glm::dvec3, 2>> open_edges(std::span<const LevelTriangle> triangles) {
    std::map<std::pair<Place, Place>, int> flows;
    for (const LevelTriangle& triangle : triangles) {
        for (std::size_t side = 0; side < 3; ++side) {
            const Place from = place_of(triangle.corners[side]);
            const Place to = place_of(triangle.corners[(side + 1) % 3]);
            if (from != to) flows[std::minmax(from, to)] += from < to ? 1 : -1;
        }
    }
    std::vector<std::array<glm::dvec3, 2>> edges;
    for (const auto& [ends, flow] : flows) {
        const auto& [a, b] = ends;
        if (flow != 0) edges.push_back({glm::dvec3(a[0], a[1], a[2]), glm::dvec3(b[0], b[1], b[2])});
    }
    return edges;
}

std::vector<std::array<double, 10>> visible_triangles(std::span<const LevelTriangle> triangles) {
    std::vector<std::array<double, 10>> visible;
    for (const LevelTriangle& triangle : triangles) {
        Facet corners = triangle.corners;
        std::ranges::rotate(corners, std::ranges::min_element(corners, {}, place_of));
        const auto& [a, b, c] = corners;
        if (a == b || b == c || c == a) continue;
        visible.push_back({static_cast<double>(triangle.material), a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z});
    }
    std::ranges::sort(visible);
    return visible;
}

}  // namespace kiln::test
