#pragma once

#include <string>
#include <string_view>

namespace kiln {

// A key that is equal for names which differ only in letter case or in how Unicode composes their accents.
std::string fold_name(std::string_view name);

}  // namespace kiln
