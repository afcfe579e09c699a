#include "cookers/mesh/merge_meshes.h"

#include "formats/scene/mesh_editing.h"

namespace kiln::meshing {
namespace {

void append_shifted(std::vector<std::uint32_t>& to, std::span<const std::uint32_t> from, std::size_t shift) {
    for (const std::uint32_t index : from) {
        to.push_back(index == no_index ? index : index + static_cast<std::uint32_t>(shift));
    }
}

template <class Value>
void append_attribute(Attribute<Value>& to, const Attribute<Value>& from, std::size_t first_corner,
                      std::size_t corner_count) {
    if (!from.empty()) {
        to.indices.resize(first_corner, no_index);
        append_shifted(to.indices, from.indices, to.values.size());
        to.values.insert(to.values.end(), from.values.begin(), from.values.end());
    } else if (!to.empty()) {
        to.indices.resize(first_corner + corner_count, no_index);
    }
}

void append_mesh(Mesh& to, const Mesh& from) {
    const std::size_t first = to.corners.size();
    const std::size_t count = from.corners.size();
    append_attribute(to.normals, from.normals, first, count);
    append_attribute(to.colors, from.colors, first, count);
    for (std::size_t set = 0; set < to.uv_sets.size(); ++set) {
        append_attribute(to.uv_sets[set], from.uv_sets[set], first, count);
    }
    append_shifted(to.corners, from.corners, to.points.size());
    append_shifted(to.face_materials, from.face_materials, 0);
    to.points.insert(to.points.end(), from.points.begin(), from.points.end());
    std::vector<Influence>& influences = to.weights.influences;
    append_shifted(to.weights.ends, from.weights.ends, influences.size());
    influences.insert(influences.end(), from.weights.influences.begin(), from.weights.influences.end());
}

// Around a point with no open edge, each neighbour is reached once by an edge that leaves and once by one that
// arrives, so a hash of the first less a hash of the second sums to zero.
std::vector<std::uint64_t> edge_imbalance(const Mesh& mesh) {
    const auto hash = [](std::uint64_t point) {
        const std::uint64_t mixed = (point + 1) * 0x9E3779B97F4A7C15;
        return (mixed ^ mixed >> 31) * 0xD6E8FEB86659FD93;
    };
    std::vector<std::uint64_t> sums(mesh.points.size());
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
        const std::uint32_t from = mesh.corners[corner];
        const std::uint32_t to = mesh.corners[corner % 3 == 2 ? corner - 2 : corner + 1];
        sums[from] += hash(to);
        sums[to] -= hash(from);
    }
    return sums;
}

}  // namespace

Mesh merge_meshes(std::vector<Mesh> meshes) {
    Mesh merged = std::move(meshes[0]);
    for (Mesh& mesh : std::span(meshes).subspan(1)) {
        append_mesh(merged, mesh);
        mesh = {};
    }
    return merged;
}

Mesh merge_and_stitch(std::vector<Mesh> meshes, std::span<const std::uint32_t> bodies) {
    if (meshes.size() == 1) return std::move(meshes[0]);
    // Welding respects weights, so a stand-in joint can say which points may be joined.
    for (std::uint32_t i = 0; i < meshes.size(); ++i) {
        SkinWeights& weights = meshes[i].weights;
        for (const std::uint64_t imbalance : edge_imbalance(meshes[i])) {
            weights.influences.push_back(imbalance != 0 ? Influence{bodies[i], 1} : Influence{i, 2});
            weights.ends.push_back(static_cast<std::uint32_t>(weights.influences.size()));
        }
    }
    Mesh merged = merge_meshes(std::move(meshes));
    weld_points(merged);
    merged.weights = {};
    return merged;
}

}  // namespace kiln::meshing
