#pragma once

#include <compare>
#include <string>

#include "formats/base/bytes.h"

namespace kiln {

// XXH3: it tells contents apart and catches damage, but does not resist forgery.
struct Hash {
    std::uint64_t high = 0;
    std::uint64_t low = 0;
    auto operator<=>(const Hash&) const = default;
};

Hash hash_bytes(ByteSpan bytes);
std::uint64_t hash64(ByteSpan bytes);
inline Hash hash_text(std::string_view text) {
    return hash_bytes(bytes_of(text));
}
// 32 hexadecimal digits.
std::string to_string(const Hash& hash);

}  // namespace kiln
