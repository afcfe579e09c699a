#include "cookers/image/atlas_background.h"

#include <algorithm>
#include <cstdlib>

#include "formats/base/parallel.h"
#include "formats/image/convert.h"

namespace kiln {
namespace {

// In texels: how far past its island a brush may have strayed, and how wide its soft edge is.
constexpr std::size_t stray_paint_reach = 4;
constexpr std::size_t soft_edge_width = 2;

using TexelFlags = std::vector<std::uint8_t>;

std::vector<AtlasColor> sample_colors(const Image& image, std::span<const BleedTexel> texels, BleedTexel kind) {
    std::vector<AtlasColor> colors;
    for (std::size_t i = 0; i < texels.size(); i += texels.size() >> 18 | 1) {
        if (texels[i] == kind) colors.push_back(visible_color(image, i));
    }
    return colors;
}

// Removes and counts the colours that are nearly the commonest one.
std::pair<AtlasColor, std::size_t> take_commonest(std::vector<AtlasColor>& colors) {
    if (colors.empty()) return {};
    const auto bin_of = [](AtlasColor color) {
        return static_cast<std::size_t>(color[0] >> 3 << 11 | color[1] >> 3 << 6 | color[2] >> 3 << 1 | color[3] >> 7);
    };
    std::vector<std::uint32_t> counts(std::size_t{1} << 16);
    for (const AtlasColor color : colors) ++counts[bin_of(color)];
    const auto fullest = static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin());
    AtlasColor mean{};
    for (std::size_t channel = 0; channel < mean.size(); ++channel) {
        std::size_t sum = 0;
        for (const AtlasColor color : colors) sum += bin_of(color) == fullest ? color[channel] : 0;
        mean[channel] = static_cast<std::uint8_t>(sum / counts[fullest]);
    }
    return {mean, std::erase_if(colors, [&](AtlasColor color) { return nearly_same_color(color, mean); })};
}

// Sets every flag that is at most `reach` columns and rows from a set one.
TexelFlags grown_flags(const TexelFlags& flags, std::size_t width, std::size_t reach) {
    const auto spread = [reach](const std::uint8_t* from, std::uint8_t* to, std::size_t count, std::size_t stride) {
        for (std::size_t shift = stride; shift <= reach * stride && shift < count; shift += stride) {
            for (std::size_t i = shift; i < count; ++i) to[i] |= from[i - shift];
            for (std::size_t i = shift; i < count; ++i) to[i - shift] |= from[i];
        }
    };
    TexelFlags across = flags;
    for (std::size_t row = 0; row < flags.size(); row += width) spread(&flags[row], &across[row], width, 1);
    TexelFlags both = across;
    spread(across.data(), both.data(), across.size(), width);
    return both;
}

// Those of `candidates` that are joined, through others, to one in `seeds` or on the image's border.
TexelFlags joined_flags(TexelFlags candidates, const TexelFlags& seeds, std::size_t width) {
    const std::size_t count = candidates.size();
    TexelFlags joined(count);
    std::vector<std::size_t> waiting;
    const auto visit = [&](std::size_t index) {
        if (candidates[index] == 0) return;
        candidates[index] = 0;
        joined[index] = 1;
        waiting.push_back(index);
    };
    for (std::size_t row = 0; row < count; row += width) {
        for (std::size_t x = 0; x < width; ++x) {
            if (seeds[row + x] != 0 || x == 0 || x + 1 == width || row == 0 || row + width == count) visit(row + x);
        }
    }
    // Spreading in waves holds only a front in memory.
    std::vector<std::size_t> front;
    while (!waiting.empty()) {
        front.swap(waiting);
        waiting.clear();
        for (const std::size_t index : front) {
            const std::size_t x = index % width;
            if (x > 0) visit(index - 1);
            if (x + 1 < width) visit(index + 1);
            if (index >= width) visit(index - width);
            if (index + width < count) visit(index + width);
        }
    }
    return joined;
}

}  // namespace

AtlasColor visible_color(const Image& image, std::size_t index) {
    const auto [red, green, blue, alpha] = pixel_at(image, static_cast<std::uint32_t>(index % image.width),
                                                    static_cast<std::uint32_t>(index / image.width));
    const auto byte = to_unorm<std::uint8_t>;
    return alpha == 0 ? AtlasColor{} : AtlasColor{byte(red), byte(green), byte(blue), byte(alpha)};
}

bool nearly_same_color(AtlasColor a, AtlasColor b) {
    return std::ranges::equal(a, b, [](int first, int second) { return std::abs(first - second) <= 8; });
}

std::optional<AtlasColor> find_background(const Image& image, std::span<const BleedTexel> texels) {
    std::vector<AtlasColor> gaps = sample_colors(image, texels, BleedTexel::gap);
    const std::size_t all_gaps = gaps.size();
    const std::pair<AtlasColor, std::size_t> commonest = take_commonest(gaps);
    const std::size_t in_gaps = commonest.second;
    // Colours in like amounts are a palette.
    if (in_gaps == 0 || in_gaps * 4 < all_gaps || in_gaps < 2 * take_commonest(gaps).second) return std::nullopt;

    std::vector<AtlasColor> sources = sample_colors(image, texels, BleedTexel::source);
    const std::size_t all_sources = sources.size();
    const std::size_t in_sources =
        std::erase_if(sources, [&](AtlasColor color) { return nearly_same_color(color, commonest.first); });
    // A colour that the model shows about as much of is the picture's own.
    if (std::uint64_t{2} * in_sources * all_gaps > std::uint64_t{in_gaps} * all_sources) return std::nullopt;
    return commonest.first;
}

void keep_unused_paint(const Image& image, AtlasColor background, std::span<BleedTexel> texels) {
    TexelFlags sources(texels.size());
    TexelFlags flat(texels.size());
    parallel_for(texels.size(), std::size_t{1} << 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            sources[i] = texels[i] == BleedTexel::source;
            flat[i] = texels[i] == BleedTexel::gap && nearly_same_color(visible_color(image, i), background);
        }
    });
    const TexelFlags near_source = grown_flags(sources, image.width, stray_paint_reach);
    const TexelFlags unpainted = joined_flags(std::move(flat), near_source, image.width);
    const TexelFlags near_unpainted = grown_flags(unpainted, image.width, soft_edge_width);
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const bool is_filled = unpainted[i] != 0 || (near_source[i] != 0 && near_unpainted[i] != 0);
        if (texels[i] == BleedTexel::gap && !is_filled) texels[i] = BleedTexel::kept;
    }
}

}  // namespace kiln
