#pragma once

#include <array>
#include <cmath>
#include <string>
#include <string_view>

// The line syntax that OBJ and MTL share.
namespace kiln::obj {

// ZBrush writes its vertex colours in comments that start with this. Each is a statement with no rest.
inline constexpr std::string_view polypaint_keyword = "#MRGB";
// What a block of a file that was never written looks like.
inline constexpr std::string_view zero_run("\0\0\0\0\0\0\0\0", 8);

struct Statement {
    std::string keyword;  // in lower case; empty for a blank line or a comment
    std::string rest;     // trimmed, with continued lines joined and any comment still there
    std::size_t offset = 0;
};

// Reads the statement that starts at `position`, and moves past its line end.
Statement read_statement(std::string_view text, std::size_t& position);

// The first statement's start at or after `position`.
std::size_t next_statement_start(std::string_view text, std::size_t position);

// Up to a '#', which after numbers always starts a comment.
std::string_view without_comment(std::string_view rest);
// A name may hold '#', as 3ds Max's "Material #25" does, so only one with spaces on both sides starts a comment.
std::string_view name_in(std::string_view rest);
// What to try if such a name matches nothing: the part before " #".
std::string_view before_possible_comment(std::string_view name);

// Scanners write the largest float for a point that they missed. Such a number counts as infinite.
inline bool is_too_large(float value) {
    return std::abs(value) > 1e18F && std::isfinite(value);
}

struct NumberList {
    std::array<float, 8> values{};  // may not be finite
    std::size_t count = 0;
    std::string fault;  // if not empty, why the text is not a list of numbers
};

// Commas may be decimal marks ("0,5 1,25") or separators ("1.0, 2.0"). Text that could be either has a fault.
NumberList read_numbers(std::string_view rest);

}  // namespace kiln::obj
