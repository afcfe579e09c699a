#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Numbers as exporters spell them, in any locale.
namespace kiln {

// Reads the plain number that starts at `begin` and returns where it ends, or null if there is none. This is the fast
// path; where it fails or stops short of a word's end, parse_real has the last word.
const char* scan_real(const char* begin, const char* end, float& value);

// The whole word as a number: "+1", ".5", "5.", "1e-005", "1.5f", and with `decimal_comma` also "1,5". "nan", "inf" and
// Windows's "1.#QNAN", "-1.#IND" and "1.#INF" give values that are not finite, which callers must test for.
std::optional<float> parse_real(std::string_view word, bool decimal_comma = false);

// The whole word as a decimal or "0x" integer, with an optional sign.
std::optional<std::int64_t> parse_integer(std::string_view word);

}  // namespace kiln
