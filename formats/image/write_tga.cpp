#include <algorithm>

#include "formats/base/byte_writer.h"
#include "formats/base/diagnostics.h"
#include "formats/image/convert.h"
#include "formats/image/write_image.h"

namespace kiln {
namespace {

Bytes tga_header_for(const Image& image) {
    ByteWriter out;
    out.zeros(2);
    out.u8(image.channels >= 3 ? 2 : 3);
    out.zeros(9);
    out.u16(static_cast<std::uint16_t>(image.width));
    out.u16(static_cast<std::uint16_t>(image.height));
    out.u8(static_cast<std::uint8_t>(8 * image.channels));
    out.u8(has_alpha_channel(image) ? 8 : 0);
    return out.take();
}

// Says that the alpha is real, so that no reader takes a wholly clear image for an opaque one.
Bytes tga_alpha_trailer(std::size_t offset) {
    ByteWriter out;
    out.u16(495);
    out.zeros(492);
    out.u8(3);
    out.u32(static_cast<std::uint32_t>(offset));
    out.u32(0);
    out.text("TRUEVISION-XFILE.");
    out.u8(0);
    return out.take();
}

}  // namespace

Bytes write_tga(const Image& image) {
    if (std::max(image.width, image.height) > UINT16_MAX || pixel_count(image) * image.channels > UINT32_MAX - 1024) {
        fail({}, "image-too-large",
             "TGA cannot hold {}x{} pixels, as it ends at 65535 a side and 4 GiB; use PNG or TIFF", image.width,
             image.height);
    }
    if (image.type != SampleType::u8) return write_tga(convert_samples(image, SampleType::u8));
    Bytes file = tga_header_for(image);
    const std::size_t start = file.size();
    const std::size_t end = start + image.samples.size();
    const Bytes trailer = has_alpha_channel(image) ? tga_alpha_trailer(end) : Bytes();
    file.resize(end + trailer.size());
    // Quake 3 ignores the origin bit, so only the bottom row first suits every engine.
    for (std::size_t y = 0; y < image.height; ++y) {
        copy_swapping_red_and_blue(&image.samples[(image.height - 1 - y) * row_size(image)],
                                   &file[start + y * row_size(image)], image.width, image.channels);
    }
    std::ranges::copy(trailer, file.data() + end);
    return file;
}

}  // namespace kiln
