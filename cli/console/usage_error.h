#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace kiln {

// A wrong call, which ends the run with status 2 before any work is done.
class UsageError : public std::runtime_error {
public:
    template <class... Arguments>
    explicit UsageError(fmt::format_string<Arguments...> format, Arguments&&... arguments)
        : std::runtime_error(fmt::vformat(format, fmt::make_format_args(arguments...))) {}
};

}  // namespace kiln
