#pragma once

#include "importers/common/import_context.h"

namespace kiln {

// VRML 1.0c or VRML 97, plain or gzipped. docs/formats/vrml.md says what is kept.
ImportedModel import_vrml(ImportContext& context);

}  // namespace kiln
