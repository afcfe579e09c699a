#pragma once

#include <string>

#include "formats/base/bytes.h"

namespace kiln {

// A checkout made without Git LFS has a short text in place of each large file. Throws an Error for such a text, and
// returns any other contents.
Blob refuse_lfs_pointer(Blob contents, const std::string& path);

}  // namespace kiln
