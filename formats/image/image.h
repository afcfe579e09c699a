#pragma once

#include <array>
#include <cstdint>

#include "formats/base/bytes.h"

namespace kiln {

enum class SampleType : std::uint8_t { u8, u16, f32 };

// Pixels at the depth that their file had: top row first, channels interleaved, straight alpha, no row padding.
// Whether the values are colour or data is a property of their use.
struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t channels = 4;  // grey; grey and alpha; RGB; RGBA
    SampleType type = SampleType::u8;
    Bytes samples;
    bool linear_light = false;  // floats that measure light, as in a Radiance file: no sRGB curve to undo
};

constexpr std::size_t sample_size(SampleType type) {
    return type == SampleType::u8 ? 1 : type == SampleType::u16 ? 2 : 4;
}

constexpr bool has_alpha_channel(const Image& image) {
    return image.channels % 2 == 0;
}
constexpr std::size_t pixel_size(const Image& image) {
    return image.channels * sample_size(image.type);
}
constexpr std::size_t row_size(const Image& image) {
    return image.width * pixel_size(image);
}
constexpr std::size_t pixel_count(const Image& image) {
    return std::size_t{image.width} * image.height;
}

// All zeros. The caller has checked the size against Limit::pixels.
Image make_image(std::uint32_t width, std::uint32_t height, std::uint32_t channels, SampleType type = SampleType::u8);

// One pixel as RGBA, with integers scaled to 0..1. For a few pixels, not for whole images.
std::array<float, 4> pixel_at(const Image& image, std::uint32_t x, std::uint32_t y);

}  // namespace kiln
