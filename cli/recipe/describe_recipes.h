#pragma once

#include "formats/base/json.h"

// The recipe format, worked out from the declarations of its keys and of the cook settings.
namespace kiln {

// JSON Schema, draft 7, which is what TOML editors read. It has each key's usual spelling only.
Json recipe_schema();

// Markdown tables.
std::string recipe_reference();

}  // namespace kiln
