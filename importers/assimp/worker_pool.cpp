#include "importers/assimp/worker_pool.h"

#include "formats/base/input_limits.h"

namespace kiln::assimp {

std::unique_ptr<ChildProcess> WorkerPool::take(const std::string& source) {
    for (const std::lock_guard lock(mutex_); !idle_.empty();) {
        std::unique_ptr<ChildProcess> worker = std::move(idle_.back());
        idle_.pop_back();
        if (!worker->has_ended()) return worker;
    }
    const std::optional<std::string> program = find_sibling_program("kiln-import");
    if (!program) {
        fail({source}, "no-worker", "this format needs the program kiln-import; install it in the same folder as kiln");
    }
    return std::make_unique<ChildProcess>(*program);
}

void WorkerPool::give_back(std::unique_ptr<ChildProcess> worker) {
    // What a large import leaves behind must not count against the next one.
    if (worker->resident_bytes() > limit(Limit::import_memory) / 16) return;
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(worker));
}

}  // namespace kiln::assimp
