#pragma once

#include "importers/idtech/materials/stages.h"

namespace kiln::idtech {

// Reads a Quake 3 shader, with the diffuseMap family of keywords that later engines added. A fault in it is a warning
// and costs one statement.
ScriptedMaterial parse_quake_shader(const Declaration& declaration, Diagnostics& diagnostics);

}  // namespace kiln::idtech
