#pragma once

#include <string>

#include "formats/base/bytes.h"

namespace kiln::ice {

// The plain "ZCB!" file: `contents` itself, or what its "ZCBP" wrapper holds. Anything else gets an error that names
// it.
Blob unpack(const Blob& contents, const std::string& path);

}  // namespace kiln::ice
