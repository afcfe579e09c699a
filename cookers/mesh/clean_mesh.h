#pragma once

#include "cookers/mesh/mesh_options.h"
#include "formats/scene/mesh.h"

namespace kiln::meshing {

// Leaves triangles with a normal at every corner, on welded points, and only attributes that will be stored.
// Returns how many triangles it dropped for having one point twice. Thin triangles on three points stay, because
// they close T-junctions.
std::size_t clean_mesh(Mesh& mesh, const MeshOptions& options);

// For triangles only. Returns how many it dropped.
std::size_t drop_degenerate_triangles(Mesh& mesh);

}  // namespace kiln::meshing
