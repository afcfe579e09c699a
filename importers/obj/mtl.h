#pragma once

#include <span>

#include "importers/common/import_context.h"
#include "importers/obj/statements.h"

namespace kiln::obj {

// The grey of a material that gives no colour.
inline constexpr float plain_grey = 0.8F;

// Interprets the statements that follow one `newmtl`, and finds its images.
Material read_material(ImportContext& context, const TextFile& file, std::string name,
                       std::span<const Statement> statements);

}  // namespace kiln::obj
