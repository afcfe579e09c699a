#pragma once

#include "formats/scene/scene.h"

// Seeded scenes for the model cooker's tests.
namespace kiln::test {

// A closed, bumpy torus of quads about the Y axis, with a UV seam, no normals, and material 0.
Mesh quad_torus(std::uint32_t around, std::uint32_t across);
// A scene with named materials and no nodes.
Scene scene_of_materials(std::uint32_t count);
// One node that shows the mesh.
Scene scene_showing(Mesh mesh);

// A hierarchy with turns, uneven scales, mirrors and instances, of tori and of triangle soups that are not manifold.
Scene rigid_scene(unsigned seed);
// A torus of two materials on a ring of joints, with up to `influences` on each point, and a clip that bends it.
Scene skinned_scene(unsigned seed, std::uint32_t joints, std::uint32_t influences);
// A torus with three frames and a clip that plays them, under a turned node.
Scene framed_scene(unsigned seed);

// Puts each corner's point and mesh numbers in the second UV set, by which a cooked triangle can be recognised.
Scene labelled(Scene scene);

}  // namespace kiln::test
