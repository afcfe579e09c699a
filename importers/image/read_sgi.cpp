#include <algorithm>

#include "formats/base/byte_reader.h"
#include "importers/image/image_readers.h"

namespace kiln {
namespace {

constexpr std::size_t sgi_header_size = 512;

struct SgiHeader {
    bool run_length = false;
    std::size_t sample_bytes = 1;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t channels = 0;
};

// The minimum and maximum in the header are ignored: real files get them wrong.
SgiHeader read_sgi_header(ByteReader& reader) {
    reader.skip(2);
    const unsigned storage = reader.u8();
    SgiHeader header{storage == 1, reader.u8()};
    const unsigned dimension = reader.u16();
    header.width = reader.u16();
    header.height = reader.u16();
    header.channels = reader.u16();
    if (storage > 1)
        fail(reader.location(2), "bad-image", "SGI storage {} is neither verbatim nor run-length", storage);
    if (header.sample_bytes != 1 && header.sample_bytes != 2) {
        fail(reader.location(3), "bad-image", "an SGI sample has 1 or 2 bytes, not {}", header.sample_bytes);
    }
    if (dimension < 1 || dimension > 3) {
        fail(reader.location(4), "bad-image", "an SGI image has 1 to 3 dimensions, not {}", dimension);
    }
    if (dimension < 3) header.channels = 1;
    if (dimension < 2) header.height = 1;
    check_image_size(header.width, header.height, reader.location(6));
    if (header.channels == 0) fail(reader.location(10), "bad-image", "the image has no channels");
    reader.seek(104);
    if (const std::uint32_t map = reader.u32(); map != 0) {
        fail(reader.location(104), "unsupported-image",
             "SGI colour map kind {} is not supported; save the image as plain grey or RGB", map);
    }
    reader.seek(sgi_header_size);
    return header;
}

void expand_sgi_row(ByteReader& reader, std::size_t sample_bytes, Bytes& row) {
    for (std::size_t done = 0; done < row.size();) {
        const std::size_t at = reader.position();
        const unsigned control = sample_bytes == 1 ? reader.u8() : reader.u16();
        const std::size_t size = (control & 127) * sample_bytes;
        if (size == 0 || size > row.size() - done) {
            fail(reader.location(at), "bad-image", "a run-length row is {} than the image is wide",
                 size == 0 ? "shorter" : "longer");
        }
        const ByteSpan data = reader.bytes((control & 128) != 0 ? size : sample_bytes);
        std::ranges::copy(data, &row[done]);
        for (std::size_t i = done + data.size(); i < done + size; ++i) row[i] = row[i - sample_bytes];
        done += size;
    }
}

// Interleaves one big-endian row of one plane. Stored rows count from the bottom.
void place_sgi_row(ByteSpan row, std::size_t stored_row, std::size_t channel, Image& image) {
    const std::size_t size = sample_size(image.type);
    const std::size_t step = pixel_size(image);
    std::uint8_t* out = &image.samples[(image.height - 1 - stored_row) * row_size(image) + channel * size];
    for (std::size_t x = 0; x < row.size() / size; ++x) {
        out[x * step] = row[x * size + size - 1];
        if (size == 2) out[x * step + 1] = row[x * size];
    }
}

}  // namespace

Image read_sgi(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics) {
    ByteReader reader(bytes, path, std::endian::big);
    const SgiHeader header = read_sgi_header(reader);
    const std::uint32_t channels = std::min(header.channels, 4U);
    if (header.channels > 4) diagnostics.dropped(reader.location(10), "channels past RGBA", header.channels - 4);

    const std::size_t row_bytes = header.width * header.sample_bytes;
    reader.checked_count(std::size_t{header.height} * header.channels, header.run_length ? 8 : row_bytes, "rows");
    Image image =
        make_image(header.width, header.height, channels, header.sample_bytes == 1 ? SampleType::u8 : SampleType::u16);
    ByteReader runs = reader;
    Bytes expanded(row_bytes);
    for (std::size_t channel = 0; channel < channels; ++channel) {
        for (std::size_t row = 0; row < header.height; ++row) {
            if (header.run_length) {
                runs.seek(reader.u32());  // rows come in any order, and may share their data
                expand_sgi_row(runs, header.sample_bytes, expanded);
            }
            place_sgi_row(header.run_length ? ByteSpan(expanded) : reader.bytes(row_bytes), row, channel, image);
        }
    }
    return image;
}

}  // namespace kiln
