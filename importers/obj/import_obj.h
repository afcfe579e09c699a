#pragma once

#include "importers/common/import_context.h"

namespace kiln {

// Wavefront OBJ with its MTL libraries.
ImportedModel import_obj(ImportContext& context);

}  // namespace kiln
