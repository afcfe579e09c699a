#pragma once

#include "importers/idtech/materials/stages.h"

namespace kiln::idtech {

// Reads a Doom 3 `material`. A fault in it is a warning and costs one statement.
ScriptedMaterial parse_doom_material(const Declaration& declaration, GameFiles& game);

}  // namespace kiln::idtech
