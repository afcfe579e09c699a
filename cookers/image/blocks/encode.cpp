#include "cookers/image/blocks/encode.h"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "cookers/image/blocks/block_encoders.h"
#include "formats/base/parallel.h"
#include "formats/image/blocks/astc_codec.h"

namespace kiln {
namespace blocks {
namespace {

// A block that hangs over the edge repeats the texels that it has, so that they alone decide its colors.
void add_block(const Image& image, std::size_t left, std::size_t top, BlockRun& run) {
    const std::size_t across = std::min<std::size_t>(4, image.width - left);
    const std::size_t down = std::min<std::size_t>(4, image.height - top);
    for (std::size_t y = 0; y < 4; ++y) {
        const std::uint8_t* source = &image.samples[((top + (y < down ? y : y % down)) * image.width + left) * 4];
        std::int32_t* texels = &run.rows[y][4 * run.count];
        if (across == 4) {
            std::memcpy(texels, source, 16);
        } else {
            for (std::size_t x = 0; x < 4; ++x) std::memcpy(texels + x, source + x % across * 4, 4);
        }
    }
    ++run.count;
}

}  // namespace

Bytes encode_bc_surface(const Image& rgba, PixelFormat format, EncodeQuality quality, const SimdTarget& target) {
    const std::size_t block_bytes = format_info(format).block_bytes;
    const std::size_t columns = (std::size_t{rgba.width} + 3) / 4;
    Bytes blocks(surface_size(format, rgba.width, rgba.height));
    const std::size_t grain = BlockRun::capacity * (quality == EncodeQuality::best ? 4 : 32);
    parallel_for(blocks.size() / block_bytes, grain, [&](std::size_t begin, std::size_t end) {
        BlockRun run;
        std::array<std::uint8_t, 16 * BlockRun::capacity> encoded{};
        std::size_t left = begin % columns * 4;
        std::size_t top = begin / columns * 4;
        for (std::size_t first = begin; first < end; first += run.count) {
            for (run.count = 0; run.count < std::min(BlockRun::capacity, end - first);) {
                add_block(rgba, left, top, run);
                left += 4;
                if (left < rgba.width) continue;
                left = 0;
                top += 4;
            }
            target.encode(run, format, quality, encoded.data());
            std::memcpy(&blocks[first * block_bytes], encoded.data(), run.count * block_bytes);
        }
    });
    return blocks;
}

}  // namespace blocks

Bytes encode_surface(const Image& rgba, PixelFormat format, const EncodeOptions& options) {
    assert(rgba.channels == 4 && rgba.type == SampleType::u8 && rgba.width > 0 && rgba.height > 0);
    if (format == PixelFormat::rgba8) return rgba.samples;
    if (is_astc(format)) {
        // astcenc's presets "fastest", "fast" and "thorough".
        constexpr std::array<float, 3> efforts = {0, 10, 98};
        return encode_astc(rgba, format, options.srgb, efforts[static_cast<std::size_t>(options.quality)]);
    }
    return blocks::encode_bc_surface(rgba, format, options.quality, blocks::simd_targets().back());
}

}  // namespace kiln
