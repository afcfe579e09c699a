#pragma once

#include "formats/scene/mesh.h"

namespace kiln {

// Turns every face over. Normals are left as they are.
void reverse_faces(Mesh& mesh);

// Moves points, normals and frames. A mirroring matrix also reverses the faces, so that they keep facing outwards.
void transform_mesh(Mesh& mesh, const Mat4& matrix);

// Rejoins points that a format split at its seams. Points must agree in position, in weights and in every frame,
// or closed lips would be sewn shut. Unused points stay.
void weld_points(Mesh& mesh);

// For each list of faces, a mesh of just those faces and the values that they use.
std::vector<Mesh> extract_faces(const Mesh& mesh, std::span<const std::vector<std::uint32_t>> face_lists);

}  // namespace kiln
