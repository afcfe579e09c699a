#include "importers/ase/normals.h"

#include <ranges>

#include "formats/scene/transform.h"

namespace kiln::ase {
namespace {

Attribute<Vec3> normals_by_corner(const MeshBlock& block) {
    const Mesh& mesh = block.mesh;
    Attribute<Vec3> normals{.indices = std::vector<std::uint32_t>(mesh.corners.size(), no_index)};
    std::vector<std::uint32_t> last_at_point(mesh.points.size(), no_index);
    std::vector<std::uint32_t> by_point(mesh.points.size(), no_index);
    for (const StoredNormal& stored : std::views::join(block.normal_runs)) {
        if (stored.point >= mesh.points.size()) continue;
        // The corners of a smooth vertex all repeat one normal.
        std::uint32_t& index = last_at_point[stored.point];
        if (index == no_index || normals.values[index] != stored.normal) index = append(normals.values, stored.normal);
        if (stored.face == no_index) by_point[stored.point] = index;
        if (stored.face >= mesh.face_count()) continue;
        // Matched by vertex, since a mirrored node's corners are listed in another order than its normals.
        for (std::size_t corner = mesh.face_begin(stored.face); corner < mesh.face_end(stored.face); ++corner) {
            if (mesh.corners[corner] == stored.point) normals.indices[corner] = index;
        }
    }
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
        if (normals.indices[corner] == no_index) normals.indices[corner] = by_point[mesh.corners[corner]];
    }
    return normals;
}

// The mean cosine between the normals, once turned, and their faces, over a sample of the faces.
double agreement(const Mesh& mesh, const Attribute<Vec3>& normals, const Mat3& turn) {
    double sum = 0;
    std::size_t count = 0;
    const std::size_t step = 3 * (1 + mesh.face_count() / 4096);
    for (std::size_t first = 0; first < mesh.corners.size(); first += step) {
        const auto point = [&](std::size_t k) { return mesh.points[mesh.corners[first + k]]; };
        const Vec3 face = unit_or(glm::cross(point(1) - point(0), point(2) - point(0)), Vec3(0));
        for (std::size_t corner = first; corner < first + 3 && face != Vec3(0); ++corner) {
            if (normals.indices[corner] == no_index || normals.values[normals.indices[corner]] == Vec3(0)) continue;
            sum += glm::dot(face, unit_or(turn * normals.values[normals.indices[corner]], Vec3(0)));
            ++count;
        }
    }
    return count == 0 ? 1 : sum / static_cast<double>(count);
}

}  // namespace

bool adopt_normals(MeshBlock& block, const Mat4& world) {
    if (block.normal_runs.empty()) return true;
    Attribute<Vec3> normals = normals_by_corner(block);
    const Mat3 to_world = normal_matrix(world);
    const double as_world = agreement(block.mesh, normals, Mat3(1));
    const double as_object = to_world == Mat3(1) ? as_world : agreement(block.mesh, normals, to_world);
    // A smooth tetrahedron scores a third. With only one reading, artists' bent normals need not agree at all well.
    if (std::max(as_world, as_object) <= (to_world == Mat3(1) ? 0 : 0.3)) return false;
    if (as_object > as_world) {
        for (Vec3& normal : normals.values) normal = to_world * normal;
    }
    block.mesh.normals = std::move(normals);
    return true;
}

}  // namespace kiln::ase
