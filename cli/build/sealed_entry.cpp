#include "cli/build/sealed_entry.h"

#include <xxhash.h>

#include <array>
#include <cstring>
#include <new>

namespace kiln {
namespace {

constexpr std::array<char, 8> seal_magic = {'K', 'I', 'L', 'N', 'C', 'A', 'C', '1'};

struct Seal {
    std::array<char, 8> magic{};
    std::uint64_t payload_size = 0;
    Hash key;
    Hash payload_hash;
};
static_assert(sizeof(Seal) == 48);

Seal seal_at(ByteSpan bytes) {
    Seal header;
    std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
    return header;
}

}  // namespace

Hash hash_pieces(std::span<const Blob> pieces) {
    const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(), XXH3_freeState);
    if (!state) throw std::bad_alloc();
    XXH3_128bits_reset(state.get());
    for (const Blob& piece : pieces) XXH3_128bits_update(state.get(), piece.bytes().data(), piece.size());
    const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
    return {hash.high64, hash.low64};
}

std::vector<Blob> seal(const Hash& key, std::vector<Blob> payload) {
    Seal header{seal_magic, 0, key, hash_pieces(payload)};
    for (const Blob& piece : payload) header.payload_size += piece.size();
    payload.insert(payload.begin(), Blob::copy(bytes_of(std::span(&header, 1))));
    return payload;
}

std::optional<Blob> unseal(const Hash& key, const Blob& entry) {
    if (entry.size() < sizeof(Seal)) return std::nullopt;
    const Seal header = seal_at(entry.bytes());
    Blob payload = entry.slice(sizeof(Seal), entry.size() - sizeof(Seal));
    const bool sound = header.magic == seal_magic && header.key == key && header.payload_size == payload.size() &&
                       header.payload_hash == hash_bytes(payload.bytes());
    return sound ? std::optional(std::move(payload)) : std::nullopt;
}

bool may_become_entry(ByteSpan start) {
    if (start.size() < sizeof(Seal)) return true;
    const Seal header = seal_at(start);
    return header.magic == seal_magic && start.size() - sizeof(Seal) <= header.payload_size;
}

}  // namespace kiln
