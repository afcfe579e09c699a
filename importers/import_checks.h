#pragma once

#include "importers/common/import_context.h"

// Warnings that hold for every format, about an import that would otherwise go wrong in silence.
namespace kiln {

void warn_about_missing_roots(ImportContext& context);
void warn_about_unused_options(ImportContext& context, const ImportedModel& model);
// An empty model, or one so far from the origin that floats cannot hold its shape. The scene must be valid.
void warn_about_geometry(ImportContext& context, const Scene& scene);

}  // namespace kiln
