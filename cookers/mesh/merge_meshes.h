#pragma once

#include "formats/scene/mesh.h"

namespace kiln::meshing {

// One mesh of all the triangles of these cleaned meshes. Either all have weights or none, and only a lone one may
// have frames.
Mesh merge_meshes(std::vector<Mesh> meshes);

// The same for meshes without weights, but where the open borders of two with the same entry in `bodies` meet, they
// get the same points. Simplification then moves both sides together. Closed meshes that merely touch stay apart.
Mesh merge_and_stitch(std::vector<Mesh> meshes, std::span<const std::uint32_t> bodies);

}  // namespace kiln::meshing
