#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/console/console.h"

namespace kiln {

enum class ExitStatus : std::uint8_t { done = 0, failed = 1, wrong_call = 2 };

struct Option {
    std::string name;        // without its dashes
    std::string value_name;  // empty for a flag
    std::string help;
    char letter = 0;
    std::string group = "Options";  // the heading in the help
    bool negatable = false;         // a flag that also has a --no-NAME form
    bool on_by_default = false;     // the help shows that form
};

// What followed the command's name.
struct Arguments {
    std::vector<std::string> positionals;
    std::map<std::string, std::vector<std::string>, std::less<>> options;  // a flag's values are "true" or "false"

    bool flag(std::string_view name) const { return last(name) == "true"; }
    std::optional<std::string> last(std::string_view name) const;
    std::vector<std::string> all(std::string_view name) const;
    // These throw a UsageError if the option is absent, or not a whole number in range.
    std::string required(std::string_view name) const;
    std::optional<std::uint32_t> whole_number(std::string_view name, std::uint32_t least, std::uint32_t most) const;
};

struct Command {
    std::string name;
    std::string summary;
    std::vector<std::string> usages;  // each follows "kiln NAME "
    std::size_t least_positionals = 1;
    std::size_t most_positionals = SIZE_MAX;
    std::vector<Option> options;
    std::vector<std::pair<std::string, std::string>> examples;  // what it does, and the command line
    ExitStatus (*run)(const Arguments& arguments, Console& console) = nullptr;
};

// "true", "on", "yes" and "1", or their opposites.
std::optional<bool> parse_switch(std::string_view text);

// Throws a UsageError. Positionals are not counted here, so that --help works alone.
Arguments parse_arguments(const Command& command, std::vector<std::string> words);

}  // namespace kiln
