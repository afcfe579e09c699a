#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace kiln::vrml {

// Makes the textures of `baked` the light maps of `scene`, on its second UV set, and the materials that get one unlit.
// Faces are paired by where their corners lie, so the two may order, group and round them differently. Each instance
// gets a mesh of its own, as each has its own light. Throws an Error at `baked_file` if the faces are not the same.
void add_light_maps(Scene& scene, const Scene& baked, const Location& baked_file, std::string_view scene_file);

}  // namespace kiln::vrml
