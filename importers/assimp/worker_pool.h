#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "formats/base/process.h"

namespace kiln::assimp {

// The idle kiln-import processes of one run, which end with it. Thread-safe.
class WorkerPool {
public:
    // An idle worker, or else a new one. Throws an Error at `source` if the program is not installed.
    std::unique_ptr<ChildProcess> take(const std::string& source);
    // Only for a worker whose last import went well: a failure may have damaged its memory.
    void give_back(std::unique_ptr<ChildProcess> worker);

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<ChildProcess>> idle_;
};

}  // namespace kiln::assimp
