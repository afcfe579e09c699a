#include "formats/image/image_analysis.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "formats/image/convert.h"

namespace kiln {
namespace {

template <class Sample>
bool any_alpha_below(const Image& image, Sample opaque) {
    const std::size_t end = pixel_count(image) * image.channels;
    for (std::size_t i = image.channels - 1; i < end; i += image.channels) {
        if (load_sample<Sample>(image.samples.data(), i) < opaque) return true;
    }
    return false;
}

template <class Sample>
bool colors_agree(const Image& image, Sample tolerance) {
    const auto sample = [&](std::size_t index) { return load_sample<Sample>(image.samples.data(), index); };
    for (std::size_t i = 0; i < pixel_count(image) * image.channels; i += image.channels) {
        if (std::max(std::abs(sample(i) - sample(i + 1)), std::abs(sample(i) - sample(i + 2))) > tolerance)
            return false;
    }
    return true;
}

// Means over the pixels of an image, taken as vectors.
struct MeanVector {
    double lean = 0;    // the tangent of the angle by which it tilts along x or y
    double length = 0;  // of each pixel's own vector
    double spread = 0;  // the standard deviation of x and y together
};

// Empty unless most of the pixels could be normals.
std::optional<MeanVector> mean_normal(const Image& image) {
    if (image.channels < 3) return std::nullopt;
    const std::size_t total = pixel_count(image);
    const std::size_t probes = std::min<std::size_t>(total, 16384);
    std::size_t counted = 0;
    std::size_t plausible = 0;
    std::array<double, 3> sum{};
    double lengths = 0;
    double squares = 0;
    for (std::size_t probe = 0; probe < probes; ++probe) {
        // A large prime stride cannot fall in step with a pattern in the image.
        const std::size_t index = probe * 2654435761U % total;
        const auto [red, green, blue, alpha] = pixel_at(image, static_cast<std::uint32_t>(index % image.width),
                                                        static_cast<std::uint32_t>(index / image.width));
        const double x = 2.0 * red - 1;
        const double y = 2.0 * green - 1;
        const double z = 2.0 * blue - 1;
        // Grey says nothing for normals: it is a height, or the unpainted part of an atlas.
        if (std::max({red, green, blue}) - std::min({red, green, blue}) < 0.04F) continue;
        ++counted;
        const double length = std::sqrt(x * x + y * y + z * z);
        if (length > 0.75 && length < 1.25 && z > -0.05) ++plausible;
        sum = {sum[0] + x, sum[1] + y, sum[2] + z};
        lengths += length;
        squares += x * x + y * y;
    }
    if (counted == 0 || counted * 8 < probes || plausible * 10 < counted * 8 || !(sum[2] > 0)) return std::nullopt;
    const auto count = static_cast<double>(counted);
    const double variance = (squares - (sum[0] * sum[0] + sum[1] * sum[1]) / count) / count;
    return MeanVector{std::max(std::abs(sum[0]), std::abs(sum[1])) / sum[2], lengths / count,
                      std::sqrt(std::max(0.0, variance))};
}

}  // namespace

bool looks_like_normal_map(const Image& image) {
    const std::optional<MeanVector> mean = mean_normal(image);
    return mean && mean->lean < 0.8;
}

bool is_surely_normal_map(const Image& image) {
    // A pale blue sky leans one way and hardly varies, where bumps lean every way.
    const std::optional<MeanVector> mean = mean_normal(image);
    return mean && mean->lean < std::min(0.12, 0.035 + mean->spread / 2) && std::abs(mean->length - 1) < 0.1;
}

bool looks_grey(const Image& image) {
    if (image.channels < 3) return true;
    if (image.type == SampleType::u8) return colors_agree<std::uint8_t>(image, 6);
    return image.type == SampleType::u16 ? colors_agree<std::uint16_t>(image, 1500)
                                         : colors_agree<float>(image, 0.024F);
}

bool has_transparency(const Image& image) {
    if (!has_alpha_channel(image)) return false;
    if (image.type == SampleType::u8) return any_alpha_below<std::uint8_t>(image, 255);
    return image.type == SampleType::u16 ? any_alpha_below<std::uint16_t>(image, 65535) : any_alpha_below(image, 1.0F);
}

}  // namespace kiln
