#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace kiln {

static_assert(std::endian::native == std::endian::little, "stored records are copied as they lie in memory");

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

inline std::string_view as_text(ByteSpan bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// The memory of a contiguous container of plain values: a string, a vector, a span.
template <class Container>
ByteSpan bytes_of(const Container& values) {
    return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(*values.data())};
}

// Immutable bytes with shared ownership: a mapped file, a buffer, or a part of either. Copies are cheap.
class Blob {
public:
    Blob() = default;
    Blob(std::shared_ptr<const void> owner, ByteSpan bytes) : owner_(std::move(owner)), bytes_(bytes) {}

    // Takes over the memory of a vector or string without copying it.
    template <class Container>
    static Blob own(Container values) {
        auto owner = std::make_shared<const Container>(std::move(values));
        return {owner, bytes_of(*owner)};
    }
    static Blob copy(ByteSpan bytes) { return own(Bytes(bytes.begin(), bytes.end())); }

    ByteSpan bytes() const { return bytes_; }
    std::string_view text() const { return as_text(bytes_); }
    std::size_t size() const { return bytes_.size(); }
    bool empty() const { return bytes_.empty(); }
    Blob slice(std::size_t offset, std::size_t size) const { return {owner_, bytes_.subspan(offset, size)}; }

private:
    std::shared_ptr<const void> owner_;
    ByteSpan bytes_;
};

}  // namespace kiln
