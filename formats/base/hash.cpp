#include "formats/base/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace kiln {

Hash hash_bytes(ByteSpan bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.high64, hash.low64};
}

std::uint64_t hash64(ByteSpan bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string to_string(const Hash& hash) {
    return fmt::format("{:016x}{:016x}", hash.high, hash.low);
}

}  // namespace kiln
