#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kiln {

// Notes are shown only with -v.
enum class Severity : std::uint8_t { note, warning, error };

// A place in a file: line and column for text, a byte offset for binary data, or neither for the file as a whole.
struct Location {
    std::string file;
    std::uint32_t line = 0;    // from 1; 0 if unknown
    std::uint32_t column = 0;  // from 1, in characters
    std::optional<std::uint64_t> offset;
};

struct Diagnostic {
    Severity severity = Severity::error;
    Location location;
    std::string code;         // short and stable, in kebab case: scripts match on it
    std::string message;      // "what happened; what kiln did or what to do"
    std::uint64_t count = 1;  // how many like it were folded into this one
};

std::string_view to_string(Severity severity);
std::string to_string(const Location& location);
// The message, with its count if there were several.
std::string counted_message(const Diagnostic& diagnostic);
// "file:line:column: warning: message [code]", safe to print on a terminal.
std::string to_string(const Diagnostic& diagnostic);

// Bad input, or a failure of the system. It ends one job and is caught at that job's boundary; bugs assert instead.
class Error : public std::exception {
public:
    Error(Location location, std::string_view code, std::string message);
    const Diagnostic& diagnostic() const { return diagnostic_; }
    const char* what() const noexcept override { return text_.c_str(); }

private:
    Diagnostic diagnostic_;
    std::string text_;
};

[[noreturn]] void throw_error(const Location& location, std::string_view code, std::string message);

// Code that knows no file, as in a cooker, passes an empty location; the job fills in its source.
template <class... Arguments>
[[noreturn]] void fail(const Location& location, std::string_view code, fmt::format_string<Arguments...> format,
                       Arguments&&... arguments) {
    throw_error(location, code, fmt::vformat(format, fmt::make_format_args(arguments...)));
}

// The messages of one job, in the order they arose. Not thread-safe.
class Diagnostics {
public:
    // Repeats of one code and message in one file fold into the first, with a count. So leave what varies from one
    // repeat to the next, such as an index, out of the message.
    void add(Diagnostic diagnostic);
    void add(const Diagnostics& others);

    template <class... Arguments>
    void warn(const Location& location, std::string_view code, fmt::format_string<Arguments...> format,
              Arguments&&... arguments) {
        report(Severity::warning, location, code, fmt::vformat(format, fmt::make_format_args(arguments...)));
    }

    template <class... Arguments>
    void note(const Location& location, std::string_view code, fmt::format_string<Arguments...> format,
              Arguments&&... arguments) {
        report(Severity::note, location, code, fmt::vformat(format, fmt::make_format_args(arguments...)));
    }

    // The one counted warning for something that a file holds and kiln does not keep. `what` is plural: "line sets".
    void dropped(const Location& first, std::string_view what, std::uint64_t count = 1);

    const std::vector<Diagnostic>& all() const { return all_; }
    bool has(Severity severity) const;
    bool has(std::string_view code) const;

private:
    void report(Severity severity, const Location& location, std::string_view code, std::string message);

    std::vector<Diagnostic> all_;
    std::map<std::string, std::size_t> index_by_identity_;
};

}  // namespace kiln
