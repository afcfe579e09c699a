#pragma once

#include "importers/common/import_context.h"

namespace kiln {

// Flexporter's ZCB scenes and motions, packed or not.
ImportedModel import_ice(ImportContext& context);

}  // namespace kiln
