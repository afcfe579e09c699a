#pragma once

#include "formats/scene/mesh.h"

namespace kiln {

// Cuts every face of n corners into n - 2 triangles that cover just the polygon and keep its winding. Faces may be
// concave, warped or have corners in line. A mesh of triangles is left as it is.
void triangulate(Mesh& mesh);

}  // namespace kiln
