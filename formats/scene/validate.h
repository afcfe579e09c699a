#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace kiln {

// The one check between importers and cookers, which may then trust all that the scene's headers promise: sizes agree,
// indices are in range, numbers are finite, parents come first, and no limit is passed. Throws an Error at `source`.
// An importer should catch what a file can get wrong itself, where it still knows the line.
void validate(const Scene& scene, const Location& source);

}  // namespace kiln
