#pragma once

#include <span>
#include <string>

namespace kiln {

// Adds "_2", "_3" and so on to each repeat of a name, in any letter case. A name that occurs once never changes, and
// neither does the first of several.
void make_names_unique(std::span<std::string> names);

}  // namespace kiln
