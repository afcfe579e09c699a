#include "formats/image/convert.h"

#include <algorithm>
#include <limits>
#include <type_traits>

#include "formats/base/parallel.h"

namespace kiln {
namespace {

constexpr std::size_t conversion_grain = std::size_t{1} << 18;

template <class Visit>
void with_sample_type(SampleType type, Visit visit) {
    if (type == SampleType::u8) return visit(std::uint8_t{});
    if (type == SampleType::u16) return visit(std::uint16_t{});
    visit(float{});
}

template <class Sample>
constexpr Sample full_sample = std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max() : Sample{1};

template <class To, class From>
To convert_sample(From value) {
    if constexpr (std::is_floating_point_v<To>) {
        return static_cast<float>(value) / full_sample<From>;
    } else if constexpr (std::is_floating_point_v<From>) {
        return to_unorm<To>(value);
    } else {
        return static_cast<To>((std::uint32_t{value} * full_sample<To> + full_sample<From> / 2) / full_sample<From>);
    }
}

template <class Sample>
void copy_channels(const Image& from, Image& to, std::size_t begin, std::size_t end) {
    const std::size_t read = from.channels;
    const std::size_t written = to.channels;
    const std::size_t step = read >= 3 ? 1 : 0;
    const std::uint8_t* source = from.samples.data();
    std::uint8_t* target = to.samples.data();
    for (std::size_t i = begin; i < end; ++i) {
        store_sample(target, i * written, load_sample<Sample>(source, i * read));
        if (written >= 3) {
            store_sample(target, i * written + 1, load_sample<Sample>(source, i * read + step));
            store_sample(target, i * written + 2, load_sample<Sample>(source, i * read + 2 * step));
        }
        if (written % 2 != 0) continue;
        const Sample alpha = read % 2 == 0 ? load_sample<Sample>(source, i * read + read - 1) : full_sample<Sample>;
        store_sample(target, i * written + written - 1, alpha);
    }
}

template <class Sample>
Sample divided_sample(Sample value, Sample alpha) {
    if (!(alpha > 0)) return 0;
    if constexpr (std::is_floating_point_v<Sample>) {
        return std::clamp(value / alpha, std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max());
    } else {
        const std::uint32_t quotient = (std::uint32_t{value} * full_sample<Sample> + alpha / 2U) / alpha;
        return static_cast<Sample>(std::min<std::uint32_t>(quotient, full_sample<Sample>));
    }
}

}  // namespace

Image convert_samples(Image image, SampleType type) {
    if (image.type == type) return image;
    Image result = make_image(image.width, image.height, image.channels, type);
    with_sample_type(image.type, [&]<class From>(From) {
        with_sample_type(type, [&]<class To>(To) {
            parallel_for(pixel_count(image) * image.channels, conversion_grain,
                         [&](std::size_t begin, std::size_t end) {
                             const std::uint8_t* source = image.samples.data();
                             std::uint8_t* target = result.samples.data();
                             for (std::size_t i = begin; i < end; ++i) {
                                 store_sample(target, i, convert_sample<To>(load_sample<From>(source, i)));
                             }
                         });
        });
    });
    return result;
}

Image convert_channels(Image image, std::uint32_t channels) {
    if (image.channels == channels) return image;
    Image result = make_image(image.width, image.height, channels, image.type);
    result.linear_light = image.linear_light;
    with_sample_type(image.type, [&]<class Sample>(Sample) {
        parallel_for(pixel_count(image), conversion_grain,
                     [&](std::size_t begin, std::size_t end) { copy_channels<Sample>(image, result, begin, end); });
    });
    return result;
}

void copy_swapping_red_and_blue(const std::uint8_t* from, std::uint8_t* to, std::size_t count, std::uint32_t channels) {
    if (channels == 4) {
        for (std::size_t i = 0; i < count; ++i) {
            const auto pixel = load_sample<std::uint32_t>(from, i);
            store_sample<std::uint32_t>(to, i, (pixel & 0xFF00FF00U) | std::rotl(pixel & 0x00FF00FFU, 16));
        }
    } else if (channels == 3) {
        for (std::size_t i = 0; i < 3 * count; i += 3) {
            to[i] = from[i + 2];
            to[i + 1] = from[i + 1];
            to[i + 2] = from[i];
        }
    } else {
        std::copy_n(from, count * channels, to);
    }
}

void divide_by_alpha(Image& image) {
    if (!has_alpha_channel(image)) return;
    with_sample_type(image.type, [&]<class Sample>(Sample) {
        std::uint8_t* samples = image.samples.data();
        for (std::size_t first = 0; first < pixel_count(image) * image.channels; first += image.channels) {
            const std::size_t last = first + image.channels - 1;
            const auto alpha = load_sample<Sample>(samples, last);
            for (std::size_t i = first; i < last; ++i) {
                store_sample(samples, i, divided_sample(load_sample<Sample>(samples, i), alpha));
            }
        }
    });
}

}  // namespace kiln
