#pragma once

#include "importers/ase/document.h"

namespace kiln::ase {

// Gives the block's world-space mesh its stored normals. Max writes them in object space and Blender in world space,
// so the reading that agrees with the faces is taken. Returns false, leaving the mesh without, if neither does.
bool adopt_normals(MeshBlock& block, const Mat4& world);

}  // namespace kiln::ase
