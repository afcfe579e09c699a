#pragma once

#include "cli/batch/pack_builder.h"

namespace kiln {

// The result of a run on standard output: JSON, or a few lines for each pack.
void print_run_summary(std::span<const PackReport> reports, bool failed, const RunOptions& options, Console& console);

}  // namespace kiln
