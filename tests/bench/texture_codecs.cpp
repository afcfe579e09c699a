// Measures kiln's block encoders against stb_dxt on one core: texture-codecs FOLDER [FORMAT...] [QUALITY...]
#include <fmt/core.h>
#include <stb_dxt.h>
#include <stb_image.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <functional>
#include <optional>

#include "cookers/image/blocks/block_encoders.h"
#include "cookers/image/blocks/psnr.h"
#include "formats/base/parallel.h"
#include "formats/image/blocks/decode.h"

namespace kiln {
namespace {

constexpr std::array<std::string_view, 3> quality_names = {"fast", "normal", "best"};

// Cropped to whole blocks, which is all that stb_dxt takes.
std::optional<Image> load_image(const std::string& path) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(stbi_load(path.c_str(), &width, &height, nullptr, 4),
                                                           stbi_image_free);
    if (!pixels || width < 4 || height < 4) return std::nullopt;
    Image image = make_image(width / 4 * 4, height / 4 * 4, 4);
    for (std::size_t y = 0; y < image.height; ++y) {
        std::memcpy(&image.samples[y * image.width * 4], pixels.get() + y * width * 4, std::size_t{image.width} * 4);
    }
    return image;
}

template <std::size_t Channels>
Bytes encode_each_block(const Image& image, PixelFormat format, void (*encode)(std::uint8_t*, const std::uint8_t*)) {
    Bytes blocks(surface_size(format, image.width, image.height));
    std::uint8_t* block = blocks.data();
    for (std::size_t top = 0; top < image.height; top += 4) {
        for (std::size_t left = 0; left < image.width; left += 4, block += format_info(format).block_bytes) {
            std::array<std::uint8_t, 16 * Channels> texels{};
            for (std::size_t i = 0; i < 16; ++i) {
                std::memcpy(&texels[i * Channels], &image.samples[((top + i / 4) * image.width + left + i % 4) * 4],
                            Channels);
            }
            encode(block, texels.data());
        }
    }
    return blocks;
}

Bytes encode_with_stb(const Image& image, PixelFormat format) {
    if (format == PixelFormat::bc4) return encode_each_block<1>(image, format, stb_compress_bc4_block);
    if (format == PixelFormat::bc5) return encode_each_block<2>(image, format, stb_compress_bc5_block);
    if (format == PixelFormat::bc3) {
        return encode_each_block<4>(image, format, [](std::uint8_t* block, const std::uint8_t* texels) {
            stb_compress_dxt_block(block, texels, 1, STB_DXT_HIGHQUAL);
        });
    }
    return encode_each_block<4>(image, format, [](std::uint8_t* block, const std::uint8_t* texels) {
        stb_compress_dxt_block(block, texels, 0, STB_DXT_HIGHQUAL);
    });
}

struct Result {
    double psnr = 0;
    double megapixels_per_second = 0;
};

// Takes the least CPU time of up to five runs, so that a busy machine matters little.
Result measure(const Image& image, PixelFormat format, const std::function<Bytes()>& encode) {
    Bytes blocks;
    double least = 1e9;
    double total = 0;
    for (int run = 0; run < 5 && total < 0.1; ++run) {
        const std::clock_t start = std::clock();
        blocks = encode();
        const double seconds = static_cast<double>(std::clock() - start + 1) / CLOCKS_PER_SEC;
        least = std::min(least, seconds);
        total += seconds;
    }
    return {encoded_psnr(image, decode_surface(format, blocks, image.width, image.height), format),
            1e-6 * image.width * image.height / least};
}

void report(const std::string& name, const Image& image, PixelFormat format, std::span<const EncodeQuality> qualities) {
    // stb_dxt's BC1 is the yardstick for the formats that it lacks.
    const bool stb_has_it = format == PixelFormat::bc3 || format == PixelFormat::bc4 || format == PixelFormat::bc5;
    const PixelFormat peer_format = stb_has_it ? format : PixelFormat::bc1;
    const Result peer = measure(image, peer_format, [&] { return encode_with_stb(image, peer_format); });
    fmt::print("{:<16} {:<7} stb_dxt {} {:6.2f} dB {:5.1f} Mpx/s", name, format_info(format).name,
               format_info(peer_format).name, peer.psnr, peer.megapixels_per_second);
    for (const EncodeQuality quality : qualities) {
        const Result own = measure(image, format, [&] { return encode_surface(image, format, {.quality = quality}); });
        fmt::print(" | {} {:6.2f} dB {:5.1f} Mpx/s {:5.2f}x", quality_names[static_cast<std::size_t>(quality)],
                   own.psnr, own.megapixels_per_second, own.megapixels_per_second / peer.megapixels_per_second);
    }
    fmt::print("\n");
}

int run(const std::string& folder, std::span<const std::string_view> words) {
    std::vector<PixelFormat> formats;
    for (const PixelFormatInfo& info : pixel_formats) {
        if (std::ranges::count(words, info.name) > 0) formats.push_back(info.format);
    }
    std::vector<EncodeQuality> qualities;
    for (std::size_t i = 0; i < quality_names.size(); ++i) {
        if (std::ranges::count(words, quality_names[i]) > 0) qualities.push_back(static_cast<EncodeQuality>(i));
    }
    if (!std::filesystem::is_directory(folder) || formats.size() + qualities.size() != words.size()) {
        fmt::print(stderr, "usage: texture-codecs FOLDER [bc1|bc3|bc4|bc5|bc7|astc4x4|...]... [fast|normal|best]...\n");
        return 2;
    }
    if (formats.empty())
        formats = {PixelFormat::bc1, PixelFormat::bc3, PixelFormat::bc4, PixelFormat::bc5, PixelFormat::bc7};
    if (qualities.empty()) qualities = {EncodeQuality::fast, EncodeQuality::normal, EncodeQuality::best};

    std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
    std::sort(files.begin(), files.end());
    set_thread_count(1);
    fmt::print("one thread, {}\n", blocks::simd_targets().back().name);
    for (const std::filesystem::path& file : files) {
        const std::optional<Image> image = load_image(file.string());
        if (!image) continue;
        for (const PixelFormat format : formats) report(file.stem().string(), *image, format, qualities);
    }
    return 0;
}

}  // namespace
}  // namespace kiln

int main(int count, char** arguments) {
    const std::vector<std::string_view> words(arguments + std::min(count, 2), arguments + count);
    return kiln::run(count > 1 ? arguments[1] : "", words);
}
