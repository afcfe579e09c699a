#pragma once

#include <functional>

#include "cli/build/tracked_disk.h"
#include "formats/base/file_source.h"

namespace kiln {

// What a job would observe now, found without running it. Thread-safe.
class Answers {
public:
    using Declarations = std::function<Hash(const Question&)>;

    // `tree` is what jobs see: `disk`, perhaps with archives open.
    Answers(TrackedDisk& disk, FileTree& tree, Declarations declarations)
        : disk_(disk), tree_(tree), declarations_(std::move(declarations)) {}

    // Where a job would fail, this gives a hash that no record holds.
    Hash to(const Question& question);

private:
    Hash work_out(const Question& question);
    Hash line_answer(const Question& question);

    TrackedDisk& disk_;
    FileTree& tree_;
    Declarations declarations_;
    std::mutex mutex_;
    std::map<Question, Hash> costly_;  // many jobs ask the same
    std::map<std::string, std::vector<Hash>> lines_;
};

}  // namespace kiln
