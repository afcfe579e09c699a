#pragma once

#include <cstddef>
#include <functional>

namespace kiln {

// Caps the threads of every later loop; 0 means one for each core. Call it while no loop runs.
void set_thread_count(unsigned count);
unsigned thread_count();

// Calls body(index) for each index below `count`, starting them in order. Loops may nest, and a body may block on
// work that another thread has begun. If bodies throw, the exception of the lowest index is rethrown.
void parallel_for_each(std::size_t count, const std::function<void(std::size_t index)>& body);

// Calls body(begin, end) for consecutive ranges of `grain` items. The ranges never depend on the number of threads,
// so neither does a result that is kept per range, at begin / grain.
void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t begin, std::size_t end)>& body);

}  // namespace kiln
