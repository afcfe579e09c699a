#include "importers/ice/unpack.h"

#include <bzlib.h>

#include <algorithm>

#include "formats/base/byte_reader.h"
#include "formats/base/input_limits.h"
#include "importers/common/inflate.h"

namespace kiln::ice {
namespace {

// Stops just past `expected` bytes. Memory grows with what really comes out, whatever the header claims.
Blob unpack_bzip2(ByteSpan packed, std::size_t expected, const Location& start) {
    bz_stream stream{};
    if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
    const std::unique_ptr<bz_stream, int (*)(bz_stream*)> ender(&stream, BZ2_bzDecompressEnd);
    stream.next_in = const_cast<char*>(as_text(packed).data());
    stream.avail_in = static_cast<unsigned>(packed.size());
    Bytes plain;
    int status = BZ_OK;
    while (status == BZ_OK && stream.avail_out == 0 && plain.size() <= expected) {
        const std::size_t filled = plain.size();
        plain.resize(std::min(expected + 1, 2 * filled + 65536));
        stream.next_out = reinterpret_cast<char*>(plain.data() + filled);
        stream.avail_out = static_cast<unsigned>(plain.size() - filled);
        status = BZ2_bzDecompress(&stream);
    }
    if (status != BZ_STREAM_END)
        fail(start, "bad-data", "the bzip2 data is damaged, cut short or longer than declared");
    plain.resize(plain.size() - stream.avail_out);
    return Blob::own(std::move(plain));
}

Blob unwrap(const Blob& contents, const std::string& path) {
    ByteReader in(contents.bytes(), path);
    in.skip(4);
    const std::uint32_t method = in.u32();
    if (method != 1 && method != 2)
        fail(in.location(4), "unsupported", "compression method {} is neither zlib nor bzip2", method);
    const std::uint32_t plain_size = in.u32();
    check_limit(Limit::inflated_size, plain_size, in.location(8));
    const std::uint32_t packed_size = in.u32();
    const Location start = in.here();
    const ByteSpan packed = in.bytes(packed_size);
    Blob plain = method == 1 ? inflate_bytes(packed, start) : unpack_bzip2(packed, plain_size, start);
    if (plain.size() != plain_size) {
        fail(in.location(8), "bad-data", "the data unpacks to {} bytes, not the {} declared", plain.size(), plain_size);
    }
    return plain;
}

}  // namespace

Blob unpack(const Blob& contents, const std::string& path) {
    Blob plain = contents.text().starts_with("ZCBP") ? unwrap(contents, path) : contents;
    if (plain.text().starts_with("ZCB!")) return plain;
    const Location start{.file = path, .offset = 0};
    if (plain.text().starts_with("ZCB2"))
        fail(start, "unsupported", "this is a ZCB2 file, which is another format; export as ZCB");
    if (plain.text().substr(0, 256).find("File created by FLEXPORTER") != std::string_view::npos) {
        fail(start, "unsupported", "this is Flexporter's text dump; export as ZCB");
    }
    fail(start, "unknown-format", "this does not start with 'ZCB!' or 'ZCBP', as an ICE file does");
}

}  // namespace kiln::ice
