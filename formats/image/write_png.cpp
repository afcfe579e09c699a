#include <libdeflate.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include "formats/base/byte_writer.h"
#include "formats/base/diagnostics.h"
#include "formats/base/parallel.h"
#include "formats/image/convert.h"
#include "formats/image/write_image.h"

namespace kiln {
namespace {

enum class PngFilter : std::uint8_t { sub = 1, up, average, paeth };

std::uint8_t paeth_prediction(std::int16_t left, std::int16_t above, std::int16_t corner) {
    const auto distance = [](int value) { return std::max<std::int16_t>(value, -value); };
    const std::int16_t to_left = distance(above - corner);
    const std::int16_t to_above = distance(left - corner);
    const std::int16_t to_corner = distance(left + above - 2 * corner);
    const std::int16_t other = to_above <= to_corner ? above : corner;
    return static_cast<std::uint8_t>(to_left <= std::min(to_above, to_corner) ? left : other);
}

// Both rows start with `step` zeros, which stand for the pixel left of the first.
void apply_png_filter(PngFilter filter, const Bytes& row, const Bytes& previous, std::size_t step, Bytes& result) {
    const std::uint8_t* left = row.data();
    const std::uint8_t* corner = previous.data();
    const std::uint8_t* here = left + step;
    const std::uint8_t* above = corner + step;
    std::uint8_t* __restrict out = result.data();
    const auto subtract = [&, size = result.size()](auto predict) {
        for (std::size_t i = 0; i < size; ++i) out[i] = static_cast<std::uint8_t>(here[i] - predict(i));
    };
    switch (filter) {
        case PngFilter::sub: return subtract([&](std::size_t i) { return left[i]; });
        case PngFilter::up: return subtract([&](std::size_t i) { return above[i]; });
        case PngFilter::average: return subtract([&](std::size_t i) { return (left[i] + above[i]) >> 1; });
        case PngFilter::paeth:
            return subtract([&](std::size_t i) { return paeth_prediction(left[i], above[i], corner[i]); });
    }
}

// The sum of the residuals' sizes, which the PNG specification suggests as a guess at how well a row compresses.
std::uint32_t residual_cost(const Bytes& residuals) {
    std::uint32_t cost = 0;
    for (const std::uint8_t value : residuals) cost += std::min(value, static_cast<std::uint8_t>(-value));
    return cost;
}

void load_big_endian_row(const Image& image, std::size_t y, Bytes& padded) {
    const std::size_t size = row_size(image);
    std::uint8_t* row = padded.data() + pixel_size(image);
    std::copy_n(&image.samples[y * size], size, row);
    if (image.type != SampleType::u16) return;
    for (std::size_t i = 0; i < size; i += 2) std::swap(row[i], row[i + 1]);
}

Bytes filtered_png_rows(const Image& image) {
    const std::size_t size = row_size(image);
    Bytes filtered((size + 1) * image.height);
    parallel_for(image.height, 1 + (std::size_t{1} << 18) / size, [&](std::size_t begin, std::size_t end) {
        Bytes row(size + pixel_size(image));
        Bytes previous(row.size());
        Bytes trial(size);
        if (begin > 0) load_big_endian_row(image, begin - 1, previous);
        for (std::size_t y = begin; y < end; ++y) {
            load_big_endian_row(image, y, row);
            std::uint64_t lowest = UINT64_MAX;
            for (const PngFilter filter : {PngFilter::paeth, PngFilter::up, PngFilter::sub, PngFilter::average}) {
                apply_png_filter(filter, row, previous, pixel_size(image), trial);
                const std::uint32_t cost = residual_cost(trial);
                if (cost >= lowest) continue;
                lowest = cost;
                filtered[y * (size + 1)] = static_cast<std::uint8_t>(filter);
                std::ranges::copy(trial, &filtered[y * (size + 1) + 1]);
            }
            row.swap(previous);
        }
    });
    return filtered;
}

Bytes zlib_stream(const Bytes& data) {
    // Filtered rows gain little from a long search, so large images do without it.
    const int level = data.size() <= (std::size_t{1} << 22) ? 6 : 1;
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    const std::size_t bound = libdeflate_zlib_compress_bound(compressor.get(), data.size());
    const auto packed = std::make_unique_for_overwrite<std::uint8_t[]>(bound);
    const std::size_t size = libdeflate_zlib_compress(compressor.get(), data.data(), data.size(), packed.get(), bound);
    return {packed.get(), packed.get() + size};
}

void write_big_endian(ByteWriter& out, std::uint32_t value) {
    for (const int shift : {24, 16, 8, 0}) out.u8(static_cast<std::uint8_t>(value >> shift));
}

void write_png_chunk(ByteWriter& out, std::string_view type, ByteSpan data) {
    write_big_endian(out, static_cast<std::uint32_t>(data.size()));
    out.text(type);
    out.bytes(data);
    const std::uint32_t of_type = libdeflate_crc32(0, type.data(), type.size());
    write_big_endian(out, data.empty() ? of_type : libdeflate_crc32(of_type, data.data(), data.size()));
}

}  // namespace

Bytes write_png(const Image& image) {
    if (image.type == SampleType::f32) return write_png(convert_samples(image, SampleType::u16));
    if (std::max(image.width, image.height) > INT32_MAX) {
        fail({}, "image-too-large", "PNG cannot hold {}x{} pixels; resize the image", image.width, image.height);
    }
    constexpr std::array<std::uint8_t, 4> color_types = {0, 4, 2, 6};
    ByteWriter header;
    write_big_endian(header, image.width);
    write_big_endian(header, image.height);
    header.u8(image.type == SampleType::u16 ? 16 : 8);
    header.u8(color_types[image.channels - 1]);
    header.zeros(3);

    ByteWriter out;
    out.text("\x89PNG\r\n\x1A\n");
    write_png_chunk(out, "IHDR", header.take());
    const Bytes stream = zlib_stream(filtered_png_rows(image));
    constexpr std::size_t chunk_size = std::size_t{1} << 22;
    for (std::size_t first = 0; first < stream.size(); first += chunk_size) {
        write_png_chunk(out, "IDAT", ByteSpan(stream).subspan(first, std::min(chunk_size, stream.size() - first)));
    }
    write_png_chunk(out, "IEND", {});
    return out.take();
}

}  // namespace kiln
