#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/base/file_source.h"

namespace kiln {

// The files that `glob` matches from `folder` on, sorted. As in a shell, it may be absolute or go up with "..", and
// only "**" spans folders. Letter case is ignored.
std::vector<std::string> find_matching_files(FileSource& files, const std::string& folder, std::string_view glob);

}  // namespace kiln
