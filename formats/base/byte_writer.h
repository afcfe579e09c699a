#pragma once

#include <cassert>
#include <cstring>
#include <type_traits>

#include "formats/base/bytes.h"

namespace kiln {

// Builds little-endian binary data.
class ByteWriter {
public:
    void u8(std::uint8_t value) { bytes_.push_back(value); }
    void u16(std::uint16_t value) { record(value); }
    void u32(std::uint32_t value) { record(value); }
    void u64(std::uint64_t value) { record(value); }
    void f32(float value) { record(value); }
    void text(std::string_view text) { bytes(bytes_of(text)); }
    void zeros(std::size_t count) { bytes_.resize(bytes_.size() + count); }
    void align(std::size_t multiple) { zeros((multiple - size() % multiple) % multiple); }

    void bytes(ByteSpan more) {
        if (more.empty()) return;
        zeros(more.size());
        std::memcpy(bytes_.data() + size() - more.size(), more.data(), more.size());
    }

    // The record must have no padding, whose bytes would be arbitrary.
    template <class Record>
    void record(const Record& value) {
        static_assert(std::is_trivially_copyable_v<Record>);
        bytes(bytes_of(std::span(&value, 1)));
    }

    template <class Record>
    void overwrite(std::size_t offset, const Record& value) {
        assert(offset + sizeof(Record) <= size());
        std::memcpy(bytes_.data() + offset, &value, sizeof(Record));
    }

    std::size_t size() const { return bytes_.size(); }
    Bytes take() { return std::move(bytes_); }

private:
    Bytes bytes_;
};

}  // namespace kiln
