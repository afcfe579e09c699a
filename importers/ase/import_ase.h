#pragma once

#include "importers/common/import_context.h"

namespace kiln {

// 3ds Max's ASCII scene export, and what id Tech tools and Gothic write in its form.
ImportedModel import_ase(ImportContext& context);

}  // namespace kiln
