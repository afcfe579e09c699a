#include "importers/common/inflate.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>

#include "formats/base/input_limits.h"

namespace kiln {
namespace {

struct InflateStream : z_stream {
    InflateStream() : z_stream{} {
        constexpr int detect_header = 32;
        if (inflateInit2(this, MAX_WBITS + detect_header) != Z_OK) throw std::bad_alloc();
    }
    InflateStream(const InflateStream&) = delete;
    InflateStream& operator=(const InflateStream&) = delete;
    ~InflateStream() { inflateEnd(this); }
};

// zlib counts in 32 bits.
uInt inflate_step(std::size_t available) {
    return static_cast<uInt>(std::min<std::size_t>(available, std::size_t{1} << 30));
}

}  // namespace

bool is_gzip(ByteSpan bytes) {
    return bytes.size() >= 2 && bytes[0] == 0x1F && bytes[1] == 0x8B;
}

Blob inflate_bytes(ByteSpan packed, const Location& start) {
    InflateStream stream;
    Bytes unpacked;
    std::size_t read = 0;
    std::size_t written = 0;
    const auto here = [&] { return Location{.file = start.file, .offset = start.offset.value_or(0) + read}; };
    for (;;) {
        if (written == unpacked.size()) {
            const std::size_t wanted = std::max<std::size_t>(2 * written, 4 * packed.size() + 256);
            unpacked.resize(std::min<std::size_t>(wanted - 1, limit(Limit::inflated_size)) + 1);
        }
        stream.next_in = packed.data() + read;
        stream.avail_in = inflate_step(packed.size() - read);
        stream.next_out = unpacked.data() + written;
        stream.avail_out = inflate_step(unpacked.size() - written);
        const int status = inflate(&stream, Z_NO_FLUSH);
        read = static_cast<std::size_t>(stream.next_in - packed.data());
        written = static_cast<std::size_t>(stream.next_out - unpacked.data());
        check_limit(Limit::inflated_size, written, here());
        if (status == Z_STREAM_END) {
            if (!is_gzip(packed) || !is_gzip(packed.subspan(read))) break;
            inflateReset(&stream);
        } else if (status == Z_BUF_ERROR) {
            fail(here(), "cut-short", "the compressed data ends too soon; the file may be cut short");
        } else if (status != Z_OK) {
            fail(here(), "damaged", "the compressed data is damaged ({})", stream.msg ? stream.msg : zError(status));
        }
    }
    unpacked.resize(written);
    return Blob::own(std::move(unpacked));
}

}  // namespace kiln
