#include "cookers/image/filter_taps.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "formats/base/portable_math.h"

namespace kiln {
namespace {

double sinc(double x) {
    return x < 1e-9 ? 1 : portable::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

double bessel_i0(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; k < 16; ++k) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

double filter_radius(ResizeFilter filter) {
    if (filter == ResizeFilter::triangle) return 1;
    return filter == ResizeFilter::mitchell ? 2 : 3;
}

// For 0 <= x < filter_radius().
double filter_height(ResizeFilter filter, double x) {
    if (filter == ResizeFilter::triangle) return 1 - x;
    if (filter == ResizeFilter::lanczos) return sinc(x) * sinc(x / 3);
    if (filter == ResizeFilter::kaiser) return sinc(x) * bessel_i0(4 * std::sqrt(1 - x * x / 9));
    // Mitchell and Netravali's cubic with B = C = 1/3.
    return x < 1 ? (21 * x - 36) * x * x + 16 : ((36 - 7 * x) * x - 60) * x + 32;
}

}  // namespace

FilterTaps filter_taps(ResizeFilter filter, std::uint32_t input_size, std::uint32_t output_size) {
    const bool halves = input_size == std::uint64_t{2} * output_size;
    if (filter == ResizeFilter::automatic) filter = halves ? ResizeFilter::box : ResizeFilter::mitchell;
    if (input_size == output_size) filter = ResizeFilter::box;
    const bool box = filter == ResizeFilter::box;
    const double step = static_cast<double>(input_size) / output_size;
    const double stretch = std::max(step, 1.0);
    // The box weighs a texel by how much of it is covered, so it reaches half a texel further than its width.
    const double reach = box ? step / 2 + 0.5 : filter_radius(filter) * stretch;
    const auto center_of = [&](std::size_t output) { return (static_cast<double>(output) + 0.5) * step - 0.5; };

    FilterTaps taps;
    for (std::size_t output = 0; output < output_size; ++output) {
        const double first = std::floor(center_of(output) - reach + 1e-9) + 1;
        const double end = std::ceil(center_of(output) + reach - 1e-9);
        taps.first.push_back(static_cast<std::int64_t>(first));
        taps.count = std::max(taps.count, static_cast<std::size_t>(end - first));
    }
    taps.weights.reserve(taps.count * output_size);
    std::vector<double> heights(taps.count);
    for (std::size_t output = 0; output < output_size; ++output) {
        for (std::size_t tap = 0; tap < taps.count; ++tap) {
            const double input = static_cast<double>(taps.first[output]) + static_cast<double>(tap);
            const double distance = std::abs(input - center_of(output));
            heights[tap] = distance >= reach - 1e-9 ? 0
                           : box                    ? std::min({reach - distance, step, 1.0})
                                                    : filter_height(filter, distance / stretch);
        }
        const double sum = std::accumulate(heights.begin(), heights.end(), 0.0);
        for (const double height : heights) taps.weights.push_back(static_cast<float>(height / sum));
    }
    return taps;
}

}  // namespace kiln
