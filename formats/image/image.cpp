#include "formats/image/image.h"

#include <cstring>

namespace kiln {
namespace {

float sample_at(const Image& image, std::size_t index) {
    const std::uint8_t* stored = &image.samples[index * sample_size(image.type)];
    if (image.type == SampleType::u8) return static_cast<float>(*stored) / 255;
    if (image.type == SampleType::u16) return static_cast<float>(stored[0] | stored[1] << 8) / 65535;
    float value = 0;
    std::memcpy(&value, stored, sizeof(value));
    return value;
}

}  // namespace

Image make_image(std::uint32_t width, std::uint32_t height, std::uint32_t channels, SampleType type) {
    return {width, height, channels, type, Bytes(std::size_t{width} * height * channels * sample_size(type))};
}

std::array<float, 4> pixel_at(const Image& image, std::uint32_t x, std::uint32_t y) {
    const std::size_t first = (std::size_t{y} * image.width + x) * image.channels;
    const std::size_t step = image.channels >= 3 ? 1 : 0;
    const float alpha = image.channels % 2 == 0 ? sample_at(image, first + image.channels - 1) : 1;
    return {sample_at(image, first), sample_at(image, first + step), sample_at(image, first + 2 * step), alpha};
}

}  // namespace kiln
