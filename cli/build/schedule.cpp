#include "cli/build/schedule.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <numeric>
#include <vector>

#include "formats/base/parallel.h"

namespace kiln {

std::uint64_t default_memory_budget() {
    auto memory =
        static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
    for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        std::FILE* file = std::fopen(path, "re");
        if (!file) continue;
        unsigned long long allowed = 0;
        if (std::fscanf(file, "%llu", &allowed) == 1) memory = std::min<std::uint64_t>(memory, allowed);
        std::fclose(file);
    }
    return memory / 2;
}

// Jobs go in waves, each as wide as its largest job allows. No thread ever waits for room, which would keep it from
// helping.
void run_within_budget(std::span<const std::uint64_t> memory_needs, std::uint64_t budget,
                       const std::function<void(std::size_t)>& run) {
    if (memory_needs.size() == 1) return run(0);  // without even asking for the number of cores
    std::vector<std::size_t> order(memory_needs.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return memory_needs[index]; });
    const auto width_at = [&](std::size_t position) {
        const std::uint64_t fitting = budget / std::max<std::uint64_t>(memory_needs[order[position]], 1);
        return static_cast<std::size_t>(std::clamp<std::uint64_t>(fitting, 1, thread_count()));
    };
    for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
        const std::size_t width = width_at(begin);
        end = std::min(begin + width, order.size());
        while (end < order.size() && width_at(end) == width) ++end;
        std::atomic<std::size_t> next = begin;
        parallel_for_each(std::min(width, end - begin), [&](std::size_t) {
            for (std::size_t position = next++; position < end; position = next++) run(order[position]);
        });
    }
}

}  // namespace kiln
