#pragma once

#include <span>
#include <string>

#include "formats/base/diagnostics.h"

namespace kiln {

// One rule that Make and Ninja both read, then an empty rule for each dependency, so that Make survives its deletion.
// A dependency whose name they cannot spell gets a warning, and is replaced by a file that never exists: the command
// then runs every time, and is never skipped wrongly.
std::string depfile_text(std::span<const std::string> targets, std::span<const std::string> dependencies,
                         Diagnostics& diagnostics);

}  // namespace kiln
