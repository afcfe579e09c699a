#include "formats/base/byte_reader.h"

#include "formats/base/strings.h"

namespace kiln {

void ByteReader::seek(std::uint64_t position) {
    if (position > size()) {
        fail(here(), "cut-short", "an offset points to byte {}, but the data ends at {}; it is cut short or damaged",
             file_offset_ + position, file_offset_ + size());
    }
    position_ = position;
}

ByteReader ByteReader::part(std::uint64_t size) {
    const std::size_t start = file_offset_ + position_;
    return {bytes(size), file_, order_, start};
}

std::string_view ByteReader::nul_terminated() {
    const std::string_view rest = as_text(bytes_.subspan(position_));
    const std::string_view text = rest.substr(0, rest.find('\0'));
    skip(text.size() + 1);
    return text;
}

std::string_view ByteReader::fixed_string(std::size_t size) {
    const std::string_view field = as_text(bytes(size));
    return field.substr(0, field.find('\0'));
}

std::size_t ByteReader::checked_count(std::uint64_t count, std::size_t record_size, std::string_view what) const {
    if (record_size != 0 && count > remaining() / record_size) {
        fail(here(), "cut-short", "{} {} are declared, more than fit in the {} left; the file is cut short or damaged",
             count, what, counted(remaining(), "byte"));
    }
    return count;
}

void ByteReader::fail_cut_short(std::uint64_t wanted) const {
    fail(here(), "cut-short", "expected {} but found {}; the file is cut short or damaged",
         counted(wanted, "more byte"), remaining());
}

}  // namespace kiln
