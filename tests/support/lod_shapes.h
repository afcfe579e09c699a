#pragma once

#include <functional>

#include "formats/scene/scene.h"
#include "tests/support/drawn_levels.h"

// Meshes to simplify, and checks on what comes back.
namespace kiln::test {

// The unit square in x and y, of size * size cells that face +z. UVs are x and y.
Mesh height_field(std::uint32_t size, const std::function<float(float x, float y)>& height);

// A closed cube from -1 to 1 whose faces have size * size cells. Each face has its own flat normal, and its own UV
// island, in which u lies between twice the face's number and one more.
Mesh tiled_cube(std::uint32_t size);

// That cube rounded and dented at random, with three materials in bands. Odd seeds give every face a flat normal.
Mesh lumpy_ball(std::uint32_t size, std::uint32_t seed);

// Triangles among a few points on a small lattice: repeated, degenerate and non-manifold.
Mesh triangle_soup(std::uint32_t seed);

// Adds the triangles of `piece`, which has the same attributes, scaled and moved.
void add_piece(Mesh& mesh, const Mesh& piece, float scale, Vec3 offset);

// One node that shows the mesh, and as many materials as it uses.
Scene one_mesh_scene(Mesh mesh);
// Skins the scene's mesh to a chain of joints along y from -1 to 1, and adds a clip whose second frame bends them.
void add_bending_spine(Scene& scene, std::uint32_t joints);

// The edges, told by their positions, that more triangles run along one way than the other.
std::vector<std::array<glm::dvec3, 2>> open_edges(std::span<const LevelTriangle> triangles);
// Materials and positions in a fixed order, without the triangles that have two corners in one place.
std::vector<std::array<double, 10>> visible_triangles(std::span<const LevelTriangle> triangles);

}  // namespace kiln::test
