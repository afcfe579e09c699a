#pragma once

#include "formats/scene/mesh.h"

namespace kiln {

// Gives a normal to each corner of a triangulated mesh that has none or a zero one: the mean, weighted by angle, of
// the faces at its point that are smooth with its own by smoothing group and crease angle. Frames without normals get
// theirs too, smooth where the shape at rest is. A mesh that lacks nothing is left as it is.
void generate_normals(Mesh& mesh);

}  // namespace kiln
