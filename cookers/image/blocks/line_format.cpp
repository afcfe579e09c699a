#include "cookers/image/blocks/line_format.h"

#include <algorithm>
#include <cstdlib>

#include "formats/image/blocks/bc7_tables.h"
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

Bc7Lines make_bc7_lines(Bc7Method method) {
    const bc7::Mode& mode = bc7::modes[bc7_mode_of[method]];
    unsigned pairs = mode.parity == bc7::Parity::per_subset ? equal_parity : any_parity;
    if (mode.parity == bc7::Parity::none) pairs = no_parity;
    // Alpha shares the parity bits, and is 255 only when they are set.
    if (method == Bc7Method::mode6_opaque) pairs = odd_parity;
    int color_steps = (1 << mode.index_bits) - 1;
    int alpha_steps = (1 << mode.second_index_bits) - 1;
    if (method == Bc7Method::mode4_fine_color) std::swap(color_steps, alpha_steps);
    const int bits = mode.color_bits;
    return {make_line_format(color_steps, Blend::sixty_fourths, {bits, bits, bits, mode.alpha_bits}, pairs),
            make_line_format(alpha_steps, Blend::sixty_fourths, {mode.alpha_bits})};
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
    };
    for (std::size_t i = 0; i < bc7_method_count; ++i)
        formats.bc7.values[i] = make_bc7_lines(static_cast<Bc7Method>(i));
    formats.bc1_four_colors.solid_pairs = {&five_bits, &six_bits, &five_bits};
    formats.bc7[Bc7Method::mode5].color.solid_pairs = {&seven_bits, &seven_bits, &seven_bits};
    return formats;
}

}  // namespace

const LineFormats& line_formats() {
    static const LineFormats formats = make_line_formats();
    return formats;
}

}  // namespace kiln::blocks
