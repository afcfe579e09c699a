#pragma once

#include <optional>

#include "formats/base/diagnostics.h"

namespace kiln {

// The codes of kiln's warnings and notes, sorted. A test holds the list to the sources.
std::vector<std::string> warning_codes();

// A warning, with a suggestion, if no warning or note has this code.
std::optional<Diagnostic> doubt_warning_code(std::string_view code, const Location& written_at);

}  // namespace kiln
