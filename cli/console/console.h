#pragma once

#include <chrono>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "formats/base/diagnostics.h"
#include "formats/base/json.h"

namespace kiln {

enum class Verbosity : std::uint8_t {
    quiet,  // errors only
    normal,
    verbose,  // notes too
};

// All that kiln says. Results go to standard output; progress and diagnostics go to standard error, with colour and
// one updating line on a terminal and as plain lines in a pipe. Thread-safe.
class Console {
public:
    explicit Console(Verbosity verbosity);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console();

    Verbosity verbosity() const { return verbosity_; }

    // What the user asked for. Names in `text` must have been through printable().
    void print(std::string_view text);
    void print_json(const Json& json);
    // One line that says what was done, unless quiet.
    void summary(std::string_view line);

    // One line about the run that the user asked for, on standard error.
    void remark(std::string_view line);

    // A diagnostic that an earlier job has given, as for a shared material library, is not repeated.
    void report(const Diagnostic& diagnostic);
    void report(const Diagnostics& diagnostics);
    // Those so far, whatever the verbosity, but notes only if verbose.
    const std::vector<Diagnostic>& reported() const { return reported_; }
    Json reported_json() const;

    void progress(std::size_t done, std::size_t total, std::string_view name);

private:
    void clear_progress();

    Verbosity verbosity_;
    bool terminal_;
    bool color_;
    std::mutex mutex_;
    bool progress_shown_ = false;
    std::chrono::steady_clock::time_point progress_drawn_;
    std::vector<Diagnostic> reported_;
    std::set<std::string> reported_lines_;
};

}  // namespace kiln
