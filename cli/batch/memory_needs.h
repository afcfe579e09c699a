#pragma once

#include "cli/batch/jobs.h"

namespace kiln {

// Rough guesses at the bytes that a job holds at its peak, from the size or the header of its source. They order and
// pace the jobs, and never reach a pack.
std::uint64_t memory_need(const ModelJob& job);
std::uint64_t memory_need(const TextureJob& job);

}  // namespace kiln
