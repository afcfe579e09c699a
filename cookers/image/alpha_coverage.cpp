#include "cookers/image/alpha_coverage.h"

#include <algorithm>
#include <cmath>

#include "formats/image/convert.h"

namespace kiln {
namespace {

int least_passing_byte(float cutoff) {
    return std::clamp(static_cast<int>(std::ceil(saturate(cutoff) * 255)), 1, 255);
}

std::size_t passing_texels(const Image& rgba, std::size_t channel, float cutoff) {
    const int least = least_passing_byte(cutoff);
    std::size_t count = 0;
    for (std::size_t i = channel; i < rgba.samples.size(); i += 4) count += rgba.samples[i] >= least;
    return count;
}

// Texels are ranked by opacity, in the high half. A fine, even pattern filters to equal values that no scale could
// separate, so the low half scatters those by position.
std::vector<std::uint64_t> opacity_ranks(const Raster& level, std::size_t channel) {
    std::vector<std::uint64_t> ranks(std::size_t{level.width} * level.height);
    for_each_row(level, [&](std::uint32_t y, const Texel* row) {
        for (std::uint32_t x = 0; x < level.width; ++x) {
            const std::uint32_t scatter = x * 0xC13FA9A9U + y * 0x91E10DA5U;  // Roberts's R2 sequence
            ranks[std::size_t{y} * level.width + x] =
                std::uint64_t{to_unorm<std::uint16_t>(row[x][channel])} << 32 | scatter;
        }
    });
    return ranks;
}

}  // namespace

AlphaMode classify_alpha(const Image& rgba, std::size_t channel) {
    const auto opacity = [&](std::size_t x, std::size_t y) { return rgba.samples[4 * (y * rgba.width + x) + channel]; };
    const auto is_partial = [](std::uint8_t value) { return value > 16 && value < 240; };
    std::uint8_t lowest = 255;
    std::size_t solid = 0;
    std::size_t partial = 0;
    std::size_t veiled = 0;  // partial, and not on an outline
    for (std::size_t y = 0; y < rgba.height; ++y) {
        for (std::size_t x = 0; x < rgba.width; ++x) {
            const std::uint8_t value = opacity(x, y);
            lowest = std::min(lowest, value);
            solid += value >= 240;
            if (!is_partial(value)) continue;
            ++partial;
            veiled += is_partial(opacity(x < 2 ? 0 : x - 2, y)) && is_partial(opacity(x, y < 2 ? 0 : y - 2)) &&
                      is_partial(opacity(std::min<std::size_t>(x + 2, rgba.width - 1), y)) &&
                      is_partial(opacity(x, std::min<std::size_t>(y + 2, rgba.height - 1)));
        }
    }
    if (lowest >= 250) return AlphaMode::opaque;
    const bool cut_out = lowest <= 16 && partial <= solid && veiled * 25 <= solid + partial;
    return cut_out ? AlphaMode::mask : AlphaMode::blend;
}

double alpha_coverage(const Image& rgba, std::size_t channel, float cutoff) {
    return static_cast<double>(passing_texels(rgba, channel, cutoff)) / static_cast<double>(pixel_count(rgba));
}

void keep_alpha_coverage(Image& rgba, const Raster& level, std::size_t channel, float cutoff, double coverage) {
    const auto wanted = static_cast<std::size_t>(std::llround(coverage * static_cast<double>(pixel_count(rgba))));
    if (passing_texels(rgba, channel, cutoff) == wanted) return;
    const std::vector<std::uint64_t> ranks = opacity_ranks(level, channel);
    std::vector<std::uint64_t> order = ranks;
    const auto last_passing = order.end() - static_cast<std::ptrdiff_t>(std::max<std::size_t>(wanted, 1));
    std::ranges::nth_element(order, last_passing);
    const std::uint64_t bar = *last_passing + (wanted == 0 ? 1 : 0);

    // Two straight lines that take the bar to the cutoff.
    const auto pivot = static_cast<std::int64_t>(bar >> 32);
    const int least = least_passing_byte(cutoff);
    for (std::size_t i = 0; i < ranks.size(); ++i) {
        const auto value = static_cast<std::int64_t>(ranks[i] >> 32);
        const std::int64_t mapped =
            ranks[i] >= bar ? 255 - (255 - least) * (65535 - value) / std::max<std::int64_t>(65535 - pivot, 1)
                            : (least - 1) * value / std::max<std::int64_t>(pivot, 1);
        std::fill_n(&rgba.samples[4 * i + channel], channel == 0 ? 3 : 1, static_cast<std::uint8_t>(mapped));
    }
}

}  // namespace kiln
