#pragma once

#include "cli/build/local_store.h"

namespace kiln {

// A hash of the build IDs of the running program, of the program `worker` beside it, and of the libraries that each
// loads. Paths and times play no part, so equal installations agree. Call it before loading anything by hand.
// Learning which libraries the worker loads takes a process, so `store` keeps the answer unless `read_only`.
Hash program_identity(std::string_view worker, LocalStore& store, bool read_only);

}  // namespace kiln
