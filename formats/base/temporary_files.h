#pragma once

#include <string>

// Files that are written under a passing name and then renamed. If SIGINT, SIGTERM or SIGHUP arrives meanwhile, they
// are removed and the signal ends the process at once. Thread-safe.
namespace kiln {

// Opens a new ".kiln-*.tmp" in `folder` for writing, and sets `path`. Returns -1 and leaves errno set if it cannot.
int create_temporary_file(const std::string& folder, std::string& path);
// For one that has been renamed.
void forget_temporary_file(const std::string& path);
void remove_temporary_file(const std::string& path);

bool is_temporary_file_name(std::string_view name);

}  // namespace kiln
