#pragma once

#include "formats/scene/mesh.h"
#include "importers/vrml/document.h"

// The shapes that a file describes by a few numbers.
namespace kiln::vrml {

// VRML's v = 0 is the bottom row.
inline Vec2 flip_v(Vec2 uv) {
    return {uv.x, 1 - uv.y};
}

// About how many triangles a geometry node gives, without making them.
std::uint64_t estimate_triangles(const Element& geometry);

// A box, sphere, cylinder or cone of either version, with normals and UVs. For each face, `face_materials` holds the
// number of its part in VRML 1.0's order: front, back, left, right, top, bottom; or sides, top, bottom.
Mesh make_primitive(const Element& primitive);
std::uint64_t primitive_triangles(Type type);

// With UVs, and with neither normals nor materials. Points that coincide are not joined.
Mesh make_extrusion(const Element& extrusion);
std::uint64_t extrusion_triangles(const Element& extrusion);

// An ElevationGrid in the terms of an IndexedFaceSet.
struct Grid {
    std::vector<float> points;
    std::vector<float> uvs;
    std::vector<std::int32_t> coord_index;
};
Grid make_grid(const Element& grid, Report& report);

}  // namespace kiln::vrml
