#pragma once

#include <optional>

#include "formats/base/bytes.h"

namespace kiln {

// The same bytes, but if the mapped file is cut short while they live, the lost pages become zeros and the process
// goes on. Gives nothing if too many mappings are guarded already.
std::optional<Blob> guard_mapping(const Blob& mapping);

}  // namespace kiln
