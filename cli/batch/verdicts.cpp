#include "cli/batch/verdicts.h"

#include <algorithm>

#include "cli/batch/jobs.h"

namespace kiln {

std::vector<Diagnostic> Verdicts::pass(const Diagnostics& diagnostics, std::string_view asset) {
    std::vector<Diagnostic> remaining;
    for (Diagnostic diagnostic : diagnostics.all()) {
        if (diagnostic.severity != Severity::error && adjust_ && !adjust_(diagnostic, asset)) continue;
        if (strict_) refuse_warning(diagnostic);
        if (diagnostic.severity == Severity::note && console_.verbosity() != Verbosity::verbose) continue;
        failed_ |= diagnostic.severity == Severity::error;
        console_.report(diagnostic);
        if (shown_lines_.insert(to_string(diagnostic)).second) shown_.push_back(diagnostic);
        if (diagnostic.severity != Severity::note) remaining.push_back(std::move(diagnostic));
    }
    return remaining;
}

bool has_error(std::span<const Diagnostic> diagnostics) {
    return std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity) != diagnostics.end();
}

}  // namespace kiln
