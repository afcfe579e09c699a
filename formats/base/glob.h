#pragma once

#include <string_view>

namespace kiln {

// `*` and `?` stay within one part of the path, `**` spans parts, and `[a-z]` and `{a,b}` are alternatives. A pattern
// with no slash matches any one part: a file's name, or a folder with all that it holds. Letter case is ignored.
bool matches_glob(std::string_view pattern, std::string_view path);

}  // namespace kiln
