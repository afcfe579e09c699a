#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/scene/vectors.h"

namespace kiln {

// Values, and for each corner of the mesh an index into them. A mesh without the attribute has no indices; a single
// corner without it has no_index.
template <class Value>
struct Attribute {
    std::vector<Value> values;
    std::vector<std::uint32_t> indices;

    bool empty() const { return indices.empty(); }
};

struct Influence {
    std::uint32_t joint = 0;  // into Skin::joints
    float weight = 0;         // not negative; the cooker normalises
};

// Any number of influences for each point. A point with none follows the mesh's node.
struct SkinWeights {
    std::vector<std::uint32_t> ends;  // for each point, one past its last influence; empty if not skinned
    std::vector<Influence> influences;

    bool empty() const { return ends.empty(); }
    std::span<const Influence> of(std::size_t point) const {
        const std::uint32_t begin = point == 0 ? 0 : ends[point - 1];
        return std::span(influences).subspan(begin, ends[point] - begin);
    }
};

// One shape of a vertex animation, in the mesh's own space.
struct VertexFrame {
    std::vector<Vec3> points;   // parallel to Mesh::points
    std::vector<Vec3> normals;  // parallel to Mesh::normals.values, or empty to have them made
};

// How Mesh::face_smoothing says that two faces at one point are smooth there. 0 is always flat.
enum class Smoothing : std::uint8_t {
    shared_bit,    // masks, as in 3ds Max
    equal_number,  // group numbers, as in OBJ
};

inline constexpr float no_crease = 4;  // more than pi

// Corner-indexed polygons: a point is shared by all the faces that meet there, whatever their normals and UVs, so
// smoothing and simplification see the true topology. Front faces are anticlockwise in the mesh's own space; under a
// mirroring node they still face outwards, because whoever applies the mirror reverses them.
struct Mesh {
    std::string name;
    std::vector<Vec3> points;
    std::vector<std::uint32_t> corners;         // a point for each corner, face after face
    std::vector<std::uint32_t> face_ends;       // one past each face's last corner; empty if all are triangles
    std::vector<std::uint32_t> face_materials;  // into Scene::materials, for each face

    Attribute<Vec3> normals;               // any length; a zero or absent one is made by the two rules below
    std::vector<Attribute<Vec2>> uv_sets;  // v = 0 is the top row
    Attribute<Vec4> colors;                // sRGB with straight alpha; an absent one is white

    std::vector<std::uint32_t> face_smoothing;  // for each face; empty if all are in one group
    Smoothing smoothing = Smoothing::shared_bit;
    float crease_angle = no_crease;  // radians; faces whose normals differ by more are not smooth

    SkinWeights weights;
    std::vector<VertexFrame> frames;  // what MeshTrack plays; `points` is the shape at rest

    std::size_t face_count() const { return face_ends.empty() ? corners.size() / 3 : face_ends.size(); }
    std::size_t face_begin(std::size_t face) const { return face == 0 ? 0 : face_end(face - 1); }
    std::size_t face_end(std::size_t face) const { return face_ends.empty() ? 3 * (face + 1) : face_ends[face]; }
    std::size_t triangle_count() const { return corners.size() - 2 * face_count(); }
};

// Calls visit(indices) on `corners` and on every other array that has an entry for each corner.
template <class AnyMesh, class Visit>
void for_each_corner_array(AnyMesh& mesh, Visit visit) {
    visit(mesh.corners);
    if (!mesh.normals.empty()) visit(mesh.normals.indices);
    for (auto& uvs : mesh.uv_sets) {
        if (!uvs.empty()) visit(uvs.indices);
    }
    if (!mesh.colors.empty()) visit(mesh.colors.indices);
}

}  // namespace kiln
