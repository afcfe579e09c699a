#include "cookers/image/blocks/encode.h"

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <cstring>

#include "cookers/image/blocks/bc7_search.h"
#include "formats/base/parallel.h"
#include "formats/image/blocks/astc_codec.h"

namespace kiln {
namespace blocks {
namespace {

// A block that hangs over the edge repeats the texels that it has, so that they alone decide its colors.
SourceBlock block_at(const Image& image, std::size_t left, std::size_t top) {
    const std::size_t across = std::min<std::size_t>(4, image.width - left);
    const std::size_t down = std::min<std::size_t>(4, image.height - top);
    const std::size_t stride = std::size_t{image.width} * 4;
    const std::uint8_t* corner = &image.samples[top * stride + left * 4];
    SourceBlock block;
    if (across == 4 && down == 4) {
        for (std::size_t y = 0; y < 4; ++y) std::memcpy(&block[4 * y], corner + y * stride, 16);
    } else {
        for (std::size_t i = 0; i < 16; ++i)
            std::memcpy(&block[i], corner + i / 4 % down * stride + i % 4 % across * 4, 4);
    }
    return block;
}

// Reads an image's blocks in the order that they are stored.
class BlockCursor {
public:
    BlockCursor(const Image& image, std::size_t first) : image_(image) {
        const std::size_t columns = (std::size_t{image.width} + 3) / 4;
        left_ = first % columns * 4;
        top_ = first / columns * 4;
    }

    SourceBlock next() {
        if (left_ >= image_.width) {
            left_ = 0;
            top_ += 4;
        }
        left_ += 4;
        return block_at(image_, left_ - 4, top_);
    }

private:
    const Image& image_;
    std::size_t left_;
    std::size_t top_;
};

}  // namespace

Bytes encode_bc_surface(const Image& rgba, PixelFormat format, EncodeQuality quality, const SimdTarget& target) {
    constexpr std::size_t blocks_per_task = 1024;
    const SearchPlan& plan = search_plan(quality);
    const std::size_t block_bytes = format_info(format).block_bytes;
    Bytes blocks(surface_size(format, rgba.width, rgba.height));
    parallel_for(blocks.size() / block_bytes, blocks_per_task, [&](std::size_t begin, std::size_t end) {
        BlockCursor cursor(rgba, begin);
        if (format == PixelFormat::bc7) {
            std::vector<SourceBlock> sources(end - begin);
            for (SourceBlock& source : sources) source = cursor.next();
            encode_bc7(sources, plan.bc7, target, &blocks[begin * block_bytes]);
            return;
        }
        BlockRun run;
        std::array<std::uint8_t, 16 * BlockRun::capacity> encoded{};
        for (std::size_t first = begin; first < end; first += run.count) {
            for (run.count = 0; run.count < std::min(BlockRun::capacity, end - first);) run.add(cursor.next());
            target.encode_bc1_to_bc5(run, format, plan, encoded.data());
            std::memcpy(&blocks[first * block_bytes], encoded.data(), run.count * block_bytes);
        }
    });
    return blocks;
}

}  // namespace blocks

namespace {

// The fastest, unless KILN_SIMD names another that this CPU runs.
const blocks::SimdTarget& chosen_target() {
    const char* name = std::getenv("KILN_SIMD");
    const std::span<const blocks::SimdTarget> targets = blocks::simd_targets();
    const auto named = std::ranges::find(targets, std::string_view(name ? name : ""), &blocks::SimdTarget::name);
    return named == targets.end() ? targets.back() : *named;
}

}  // namespace

Bytes encode_surface(const Image& rgba, PixelFormat format, const EncodeOptions& options) {
    assert(rgba.channels == 4 && rgba.type == SampleType::u8 && rgba.width > 0 && rgba.height > 0);
    if (format == PixelFormat::rgba8) return rgba.samples;
    if (is_astc(format)) {
        // astcenc's presets "fastest", "fast" and "thorough".
        constexpr std::array<float, 3> efforts = {0, 10, 98};
        return encode_astc(rgba, format, options.srgb, efforts[static_cast<std::size_t>(options.quality)]);
    }
    return blocks::encode_bc_surface(rgba, format, options.quality, chosen_target());
}

}  // namespace kiln
