#pragma once

#include <functional>
#include <span>

#include "cli/console/console.h"

namespace kiln {

using AdjustDiagnostic = std::function<bool(Diagnostic& diagnostic, std::string_view asset)>;

// The last word on the messages of one pack. Jobs and the cache keep them as they arose, so that neither a recipe's
// wishes nor --strict is part of any key.
class Verdicts {
public:
    Verdicts(AdjustDiagnostic adjust, bool strict, Console& console)
        : adjust_(std::move(adjust)), strict_(strict), console_(console) {}

    // Adjusts and shows them, and returns the warnings and errors that remain.
    std::vector<Diagnostic> pass(const Diagnostics& diagnostics, std::string_view asset = {});

    bool failed() const { return failed_; }
    // All that were shown, each once.
    std::vector<Diagnostic> take_shown() { return std::move(shown_); }

private:
    AdjustDiagnostic adjust_;
    bool strict_;
    Console& console_;
    bool failed_ = false;
    std::vector<Diagnostic> shown_;
    std::set<std::string> shown_lines_;
};

bool has_error(std::span<const Diagnostic> diagnostics);

}  // namespace kiln
