#pragma once

#include "cli/recipe/toml_value.h"
#include "cli/settings/setting_table.h"

namespace kiln {

// Whether its one value is a list with commas, which a recipe may write as an array.
bool takes_comma_list(const Setting& setting);
// Its help, worded for a key and not for a flag.
std::string describe_setting(const Setting& setting);
// The setting that a key names, in lower case and with hyphens, perhaps in a flag's "no-" form. Null if there is none.
const Setting* setting_for_key(std::string_view key);

// The value of a string. Throws an Error for any other type, and for the control character that "art\textures" holds.
std::string recipe_text(std::string_view key, const TomlValue& value);
// The same with forward slashes, and never empty.
std::string recipe_path(std::string_view key, const TomlValue& value);

// What `key = value` assigns, with paths taken from `folder`. Throws an Error at the value.
std::vector<Assignment> recipe_assignments(const std::string& key, const TomlValue& value, const std::string& folder);

}  // namespace kiln
