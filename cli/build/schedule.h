#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace kiln {

// Half of what the machine has, or of what this process's control group allows.
std::uint64_t default_memory_budget();

// Calls run(index) for each job, the largest first, with no more at once than fit in `budget`. A job that is larger
// than that runs alone. Threads that get no job help with the loops inside those that run.
void run_within_budget(std::span<const std::uint64_t> memory_needs, std::uint64_t budget,
                       const std::function<void(std::size_t index)>& run);

}  // namespace kiln
