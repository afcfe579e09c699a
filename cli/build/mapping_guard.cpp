#include "cli/build/mapping_guard.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace kiln {
namespace {

// A signal handler reads these, so there is no lock. `begin` claims a slot, and `end` is zero unless it is in force.
struct GuardedRange {
    std::atomic<std::uintptr_t> begin = 0;
    std::atomic<std::uintptr_t> end = 0;
};

std::array<GuardedRange, 1024> guarded_ranges;
struct sigaction earlier_bus_action;
std::uintptr_t page_size = 0;

void replace_lost_pages(int, siginfo_t* fault, void*) {
    const auto address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
    for (const GuardedRange& range : guarded_ranges) {
        const std::uintptr_t end = range.end;
        if (address >= end || address < range.begin || end != range.end) continue;
        const std::uintptr_t page = address - address % page_size;
        constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
        if (mmap(reinterpret_cast<void*>(page), end - page, PROT_READ, flags, -1, 0) != MAP_FAILED) return;
    }
    sigaction(SIGBUS, &earlier_bus_action, nullptr);  // the fault is not ours, and now comes again
}

void catch_bus_errors() {
    page_size = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    struct sigaction action{};
    action.sa_sigaction = replace_lost_pages;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, &earlier_bus_action);
}

}  // namespace

std::optional<Blob> guard_mapping(const Blob& mapping) {
    static std::once_flag catching;
    std::call_once(catching, catch_bus_errors);
    const auto begin = reinterpret_cast<std::uintptr_t>(mapping.bytes().data());
    for (GuardedRange& range : guarded_ranges) {
        if (std::uintptr_t vacant = 0; !range.begin.compare_exchange_strong(vacant, begin)) continue;
        range.end = begin + mapping.size();
        const auto release = [kept_until_then = mapping](GuardedRange* held) {
            held->end = 0;
            held->begin = 0;
        };
        return Blob(std::shared_ptr<GuardedRange>(&range, release), mapping.bytes());
    }
    return std::nullopt;
}

}  // namespace kiln
