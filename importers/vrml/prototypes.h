#pragma once

#include "importers/vrml/library.h"

namespace kiln::vrml {

// Gives an instance that stands outside any PROTO its own copy of the body, with IS filled in, and adds the copy's
// routes to `routes`. Parts that no instance can change are shared, and so are their meshes.
void expand_instance(Element& instance, std::vector<Route>& routes, Library& library);

}  // namespace kiln::vrml
