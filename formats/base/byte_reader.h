#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"

namespace kiln {

// Reads binary data front to back. Going past the end throws an Error with the file's name and the byte offset.
class ByteReader {
public:
    // `file_offset` is where `bytes` starts in the file, for messages.
    ByteReader(ByteSpan bytes, std::string file, std::endian order = std::endian::little, std::size_t file_offset = 0)
        : bytes_(bytes), file_(std::move(file)), order_(order), file_offset_(file_offset) {}

    std::uint8_t u8() { return number<std::uint8_t>(); }
    std::uint16_t u16() { return number<std::uint16_t>(); }
    std::int16_t i16() { return number<std::int16_t>(); }
    std::uint32_t u32() { return number<std::uint32_t>(); }
    std::int32_t i32() { return number<std::int32_t>(); }
    std::uint64_t u64() { return number<std::uint64_t>(); }
    float f32() { return number<float>(); }

    ByteSpan bytes(std::uint64_t size) {
        if (size > remaining()) fail_cut_short(size);
        position_ += size;
        return bytes_.subspan(position_ - size, size);
    }
    void skip(std::uint64_t size) { bytes(size); }
    void seek(std::uint64_t position);
    // A reader for the next `size` bytes, which this one skips.
    ByteReader part(std::uint64_t size);

    std::string_view nul_terminated();
    // A field of `size` bytes, up to its first NUL.
    std::string_view fixed_string(std::size_t size);

    // Returns `count` if that many records could follow, else throws. Call it before allocating. `what` is plural.
    std::size_t checked_count(std::uint64_t count, std::size_t record_size, std::string_view what) const;

    // Plain records copied as they are, so only for little-endian data.
    template <class Record>
    std::vector<Record> records(std::uint64_t count, std::string_view what) {
        std::vector<Record> values(checked_count(count, sizeof(Record), what));
        const ByteSpan stored = bytes(values.size() * sizeof(Record));
        if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), stored.data(), stored.size());
        return values;
    }

    std::size_t position() const { return position_; }
    std::size_t size() const { return bytes_.size(); }
    std::size_t remaining() const { return bytes_.size() - position_; }
    bool at_end() const { return remaining() == 0; }
    Location location(std::size_t position) const { return {.file = file_, .offset = file_offset_ + position}; }
    Location here() const { return location(position_); }

private:
    template <class Number>
    Number number() {
        std::array<std::uint8_t, sizeof(Number)> stored{};
        std::memcpy(stored.data(), bytes(sizeof(Number)).data(), sizeof(Number));
        if (order_ != std::endian::native) std::reverse(stored.begin(), stored.end());
        return std::bit_cast<Number>(stored);
    }
    [[noreturn]] void fail_cut_short(std::uint64_t wanted) const;

    ByteSpan bytes_;
    std::string file_;
    std::endian order_;
    std::size_t file_offset_;
    std::size_t position_ = 0;
};

}  // namespace kiln
