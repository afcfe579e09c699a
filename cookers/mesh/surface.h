#pragma once

#include "formats/scene/mesh.h"

namespace kiln::meshing {

// Triangles on wedges. A wedge is a point with one set of attributes, in one group: a GPU vertex before it is packed.
struct Surface {
    std::vector<Vec3> points;
    SkinWeights weights;  // for each point, if skinned

    std::vector<std::uint32_t> wedge_points;
    std::vector<std::uint32_t> wedge_groups;
    std::vector<Vec3> normals;  // unit length
    // These four have an entry for each wedge, or are empty.
    std::vector<Vec4> tangents;
    std::vector<Vec2> uv0;
    std::vector<Vec2> uv1;
    std::vector<Vec4> colors;

    std::vector<VertexFrame> frames;     // with a normal for each wedge
    std::vector<std::uint32_t> corners;  // three wedges for each triangle

    std::size_t wedge_count() const { return wedge_points.size(); }
    Vec3 position(std::uint32_t wedge) const { return points[wedge_points[wedge]]; }
};

// Finds the distinct wedges of a cleaned mesh, whose face_materials are taken as groups.
Surface flatten(Mesh mesh);

// Splits wedges where MikkTSpace would. Without that UV set, a tangent is any vector at right angles to the normal.
void add_tangents(Surface& surface, std::uint32_t uv_set);

}  // namespace kiln::meshing
