#include "cli/console/command.h"
#include "cli/console/usage_error.h"
#include "formats/base/strings.h"
#include "importers/common/numbers.h"

namespace kiln {

std::optional<std::string> Arguments::last(std::string_view name) const {
    const std::vector<std::string> values = all(name);
    return values.empty() ? std::nullopt : std::optional(values.back());
}

std::vector<std::string> Arguments::all(std::string_view name) const {
    const auto option = options.find(name);
    return option == options.end() ? std::vector<std::string>() : option->second;
}

std::string Arguments::required(std::string_view name) const {
    std::string value = last(name).value_or("");
    if (value.empty()) throw UsageError("--{} is needed", name);
    return value;
}

std::optional<std::uint32_t> Arguments::whole_number(std::string_view name, std::uint32_t least,
                                                     std::uint32_t most) const {
    const std::optional<std::string> text = last(name);
    if (!text) return std::nullopt;
    const std::optional<std::int64_t> number = parse_integer(*text);
    if (!number || *number < least || *number > most) {
        throw UsageError("--{} takes a whole number from {} to {}, not '{}'", name, least, most, *text);
    }
    return static_cast<std::uint32_t>(*number);
}

std::optional<bool> parse_switch(std::string_view text) {
    const std::string word = to_lower(text);
    if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
    if (word == "false" || word == "off" || word == "no" || word == "0") return false;
    return std::nullopt;
}

}  // namespace kiln
