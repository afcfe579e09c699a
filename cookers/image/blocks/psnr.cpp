#include "cookers/image/blocks/psnr.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "formats/base/portable_math.h"

namespace kiln {
namespace {

struct ImageDifference {
    std::array<std::uint64_t, 4> squared_error{};
    std::uint64_t pixels = 0;
    std::uint8_t lowest_alpha = 255;  // of the original
};

// Over the pixels whose original alpha is at least `alpha_threshold`.
ImageDifference measure_difference(const Image& original, const Image& decoded, std::uint8_t alpha_threshold) {
    assert(original.channels == 4 && original.type == SampleType::u8);
    assert(original.samples.size() == decoded.samples.size());
    ImageDifference difference;
    for (std::size_t i = 0; i < original.samples.size(); i += 4) {
        const std::uint8_t* a = &original.samples[i];
        const std::uint8_t* b = &decoded.samples[i];
        if (a[3] < alpha_threshold) continue;
        const auto squared = [&](int channel) { return (a[channel] - b[channel]) * (a[channel] - b[channel]); };
        difference.squared_error[0] += squared(0);
        difference.squared_error[1] += squared(1);
        difference.squared_error[2] += squared(2);
        difference.squared_error[3] += squared(3);
        difference.lowest_alpha = std::min(difference.lowest_alpha, a[3]);
        ++difference.pixels;
    }
    return difference;
}

double decibels(const ImageDifference& difference, std::uint32_t channels) {
    std::uint64_t sum = 0;
    for (std::uint32_t channel = 0; channel < channels; ++channel) sum += difference.squared_error[channel];
    if (sum == 0) return lossless_psnr;
    const double mean = static_cast<double>(sum) / static_cast<double>(difference.pixels * channels);
    return std::min(lossless_psnr, 10 * portable::log(255.0 * 255.0 / mean) / portable::log(10.0));
}

}  // namespace

double psnr(const Image& original, const Image& decoded, std::uint32_t channels) {
    return decibels(measure_difference(original, decoded, 0), channels);
}

double encoded_psnr(const Image& original, const Image& decoded, PixelFormat format) {
    const ImageDifference difference =
        measure_difference(original, decoded, format == PixelFormat::bc1_cutout ? 128 : 0);
    switch (format) {
        case PixelFormat::bc4: return decibels(difference, 1);
        case PixelFormat::bc5: return decibels(difference, 2);
        case PixelFormat::bc1:
        case PixelFormat::bc1_cutout: return decibels(difference, 3);
        default: return decibels(difference, difference.lowest_alpha == 255 ? 3 : 4);
    }
}

}  // namespace kiln
