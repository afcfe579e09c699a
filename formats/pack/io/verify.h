#pragma once

#include "formats/pack/io/pack_file.h"

namespace kiln::pack {

// Adds an error for each fault: a wrong hash, padding that is not zero, an asset that makes no sense or names one that
// is not there. No byte of a pack can change without one.
void verify(const PackFile& file, Diagnostics& diagnostics);

}  // namespace kiln::pack
