#pragma once

#include "formats/scene/scene.h"
#include "importers/vrml/library.h"

namespace kiln::vrml {

// Draws a document and all that it inlines. Objects with no DEF are left without names.
Scene build_scene(const Document& document, Library& library);

}  // namespace kiln::vrml
