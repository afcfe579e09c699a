#include "importers/image/tiff_samples.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/image/convert.h"

namespace kiln {
namespace {

// libtiff puts samples of whole bytes in this machine's order, and leaves others packed with the high bit first.
std::uint64_t tiff_sample_bits(const std::uint8_t* row, std::size_t index, unsigned bits) {
    std::uint64_t value = 0;
    if (bits % 8 == 0) {
        for (unsigned i = 0; i < bits / 8; ++i) value |= std::uint64_t{row[index * (bits / 8) + i]} << (8 * i);
        return value;
    }
    const std::size_t end = (index + 1) * bits;
    for (std::size_t byte = index * bits / 8; byte * 8 < end; ++byte) value = value << 8 | row[byte];
    return value >> ((8 - end % 8) % 8) & ((std::uint64_t{1} << bits) - 1);
}

// 16 and 24 bits are laid out as IEEE 754's types are, with 5 and 7 bits of exponent.
double small_float(std::uint64_t stored, int bits) {
    const int fraction_bits = bits == 16 ? 10 : 16;
    const int top_exponent = bits == 16 ? 31 : 127;
    const int exponent = static_cast<int>(stored >> fraction_bits) & top_exponent;
    const std::uint64_t fraction = stored & ((1U << fraction_bits) - 1);
    if (exponent == top_exponent && fraction != 0) return 0;
    const auto significand = static_cast<double>(exponent == 0 ? fraction : fraction | 1U << fraction_bits);
    const double size = std::ldexp(significand, std::max(exponent, 1) - top_exponent / 2 - fraction_bits);
    return stored >> (bits - 1) != 0 ? -size : size;
}

// Integers span 0..1. Floats are made finite, because one NaN would spread through every filter.
float tiff_sample_value(const TiffPixels& pixels, std::uint64_t stored) {
    if (pixels.number != TiffNumber::floating) {
        const std::uint64_t top = ~std::uint64_t{0} >> (64 - pixels.bits);
        if (pixels.number == TiffNumber::signed_integer) stored ^= top / 2 + 1;
        return static_cast<float>(static_cast<double>(stored) / static_cast<double>(top));
    }
    const double value = pixels.bits == 64   ? std::bit_cast<double>(stored)
                         : pixels.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(stored))
                                             : small_float(stored, static_cast<int>(pixels.bits));
    constexpr double largest = std::numeric_limits<float>::max();
    return std::isnan(value) ? 0 : static_cast<float>(std::clamp(value, -largest, largest));
}

std::array<float, 4> tiff_pixel(const TiffPixels& pixels, std::span<const TiffSampleRow> sources, std::size_t x) {
    const auto stored = [&](std::size_t sample) {
        return tiff_sample_bits(sources[sample].row, sources[sample].first + x * sources[sample].step, pixels.bits);
    };
    const auto value = [&](std::size_t sample) { return tiff_sample_value(pixels, stored(sample)); };
    const float alpha = pixels.alpha ? value(pixels.color_samples()) : 1;
    switch (pixels.color) {
        case TiffColor::grey: return {value(0), alpha};
        case TiffColor::inverted_grey: return {1 - value(0), alpha};
        case TiffColor::rgb: return {value(0), value(1), value(2), alpha};
        case TiffColor::palette: {
            const auto& [red, green, blue] = pixels.palette[stored(0)];
            return {red, green, blue, alpha};
        }
        case TiffColor::cmyk: break;
    }
    const auto left_by = [&](std::size_t ink) { return 1 - saturate(value(ink)); };
    return {left_by(0) * left_by(3), left_by(1) * left_by(3), left_by(2) * left_by(3), alpha};
}

template <class Sample>
void copy_tiff_samples(std::span<const TiffSampleRow> sources, std::size_t count, std::uint8_t* out) {
    const std::size_t channels = sources.size();
    if (sources[0].step == channels) {
        std::copy_n(sources[0].row, count * channels * sizeof(Sample), out);
        return;
    }
    for (std::size_t channel = 0; channel < channels; ++channel) {
        const auto [row, first, step] = sources[channel];
        for (std::size_t x = 0; x < count; ++x) {
            store_sample(out, x * channels + channel, load_sample<Sample>(row, first + x * step));
        }
    }
}

}  // namespace

std::uint32_t TiffPixels::channels() const {
    return (color == TiffColor::grey || color == TiffColor::inverted_grey ? 1 : 3) + (alpha ? 1 : 0);
}

SampleType TiffPixels::sample_type() const {
    if (number == TiffNumber::floating || bits > 16) return SampleType::f32;
    return bits > 8 ? SampleType::u16 : SampleType::u8;
}

void convert_tiff_row(const TiffPixels& pixels, std::span<const TiffSampleRow> sources, std::size_t count,
                      std::uint8_t* out) {
    if (pixels.number == TiffNumber::unsigned_integer &&
        (pixels.color == TiffColor::grey || pixels.color == TiffColor::rgb)) {
        if (pixels.bits == 8) return copy_tiff_samples<std::uint8_t>(sources, count, out);
        if (pixels.bits == 16) return copy_tiff_samples<std::uint16_t>(sources, count, out);
    }
    const SampleType type = pixels.sample_type();
    const std::size_t channels = pixels.channels();
    for (std::size_t x = 0; x < count; ++x) {
        const std::array<float, 4> values = tiff_pixel(pixels, sources, x);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            const std::size_t index = x * channels + channel;
            if (type == SampleType::u8) store_sample(out, index, to_unorm<std::uint8_t>(values[channel]));
            if (type == SampleType::u16) store_sample(out, index, to_unorm<std::uint16_t>(values[channel]));
            if (type == SampleType::f32) store_sample(out, index, values[channel]);
        }
    }
}

}  // namespace kiln
