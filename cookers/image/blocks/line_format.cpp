#include "cookers/image/blocks/line_format.h"

#include <algorithm>
#include <cstdlib>

#include "formats/image/blocks/block_decoders.h"

namespace kiln::blocks {
namespace {

LineFormat make_line_format(int steps, Blend blend, std::array<int, 4> code_bits, unsigned parity_pairs = no_parity) {
    LineFormat format = {.steps = steps, .blend = blend, .parity_pairs = parity_pairs};
    const int parity_bits = format.has_parity() ? 1 : 0;
    for (std::size_t c = 0; c < 4 && code_bits[c] > 0; ++c) {
        const int bits = code_bits[c] + parity_bits;
        const auto levels = static_cast<float>(1 << bits);
        const auto stride = static_cast<float>(1 << parity_bits);
        format.scales[c] = {.bits = bits,
                            .to_code = (levels - 1) / 255 / stride,
                            .last_code = levels / stride - 1,
                            .to_value = 256 / levels * (1 + 1 / levels) * stride};
    }
    return format;
}

// Among equally good pairs the closest wins, since GPUs differ in how they blend.
SolidPairs find_solid_pairs(int bits, Blend blend) {
    constexpr int widest_code_gap = 2;
    SolidPairs pairs{};
    for (int value = 0; value < 256; ++value) {
        int best_cost = 1 << 30;
        const int last_code = (1 << bits) - 1;
        const int center = value >> (8 - bits);
        for (int a = std::max(0, center - widest_code_gap); a <= std::min(last_code, center + widest_code_gap); ++a) {
            for (int b = std::max(0, a - 2 * widest_code_gap); b <= std::min(last_code, a + 2 * widest_code_gap); ++b) {
                const int from = widen_endpoint(a, bits);
                const int to = widen_endpoint(b, bits);
                const int blended =
                    blend == Blend::sixty_fourths ? (43 * from + 21 * to + 32) / 64 : (2 * from + to) / 3;
                const int cost = 256 * std::abs(blended - value) + std::abs(from - to);
                if (cost >= best_cost) continue;
                best_cost = cost;
                pairs[value] = from | to << 8;
            }
        }
    }
    return pairs;
}

LineFormat bc7_line(int index_bits, int color_bits, int alpha_bits = 0, unsigned parity_pairs = no_parity) {
    return make_line_format((1 << index_bits) - 1, Blend::sixty_fourths,
                            {color_bits, color_bits, color_bits, alpha_bits}, parity_pairs);
}

LineFormats make_line_formats() {
    static const SolidPairs five_bits = find_solid_pairs(5, Blend::even_rounded_down);
    static const SolidPairs six_bits = find_solid_pairs(6, Blend::even_rounded_down);
    static const SolidPairs seven_bits = find_solid_pairs(7, Blend::sixty_fourths);
    LineFormats formats = {
        .bc1_four_colors = make_line_format(3, Blend::even_rounded_down, {5, 6, 5}),
        .bc1_three_colors = make_line_format(2, Blend::even_rounded_down, {5, 6, 5}),
        .bc4_eight_values = make_line_format(7, Blend::even_rounded_down, {8}),
        .bc4_six_values = make_line_format(5, Blend::even_rounded_down, {8}),
        // Alpha shares the parity bits, and is 255 only when they are set.
        .bc7_mode6_opaque = bc7_line(4, 7, 0, odd_parity),
        .bc7_mode4_fine_colors = bc7_line(3, 5),
        .bc7_mode4_fine_alpha = bc7_line(3, 6),
        .bc7_mode4_coarse_alpha = bc7_line(2, 6),
        .bc7_mode5_alpha = bc7_line(2, 8),
    };
    for (std::size_t number = 0; number < bc7::modes.size(); ++number) {
        const bc7::Mode& mode = bc7::modes[number];
        const unsigned pairs = mode.parity == bc7::Parity::none         ? no_parity
                               : mode.parity == bc7::Parity::per_subset ? equal_parity
                                                                        : any_parity;
        formats.bc7_colors[number] = bc7_line(mode.index_bits, mode.color_bits, mode.alpha_bits, pairs);
    }
    formats.bc1_four_colors.solid_pairs = {&five_bits, &six_bits, &five_bits};
    formats.bc7_colors[5].solid_pairs = {&seven_bits, &seven_bits, &seven_bits};
    return formats;
}

}  // namespace

const LineFormats& line_formats() {
    static const LineFormats formats = make_line_formats();
    return formats;
}

}  // namespace kiln::blocks
