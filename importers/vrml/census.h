#pragma once

#include "importers/vrml/library.h"

namespace kiln::vrml {

// The children that a group draws: a Switch's choice, an LOD's finest level, an instance's body, or else all.
// An inline has none here; ask the library for its file.
Elements drawn_children(const Element& element);

struct Census {
    std::vector<const Document*> documents;  // those that are drawn, each once
    bool has_lights = false;
};

// Loads every inlined file and measures what drawing `root` would make, in time that does not grow with instancing.
// Throws an Error for a cycle of files, or for nesting, instances or triangles past their limits, so whatever walks
// the document afterwards need check none of these. Reports the branches that are never drawn.
Census take_census(const Document& root, Library& library);

}  // namespace kiln::vrml
