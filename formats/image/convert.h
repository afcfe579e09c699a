#pragma once

#include <cstring>

#include "formats/image/image.h"

namespace kiln {

// Clamps to 0..1; NaN gives 0.
constexpr float saturate(float value) {
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

// Rounds a value from 0..1, clamped, to the nearest step of an unsigned integer type.
template <class Integer>
constexpr Integer to_unorm(float value) {
    constexpr auto doubled_range = 2.0F * static_cast<Integer>(-1);
    return static_cast<Integer>((static_cast<int>(saturate(value) * doubled_range) + 1) >> 1);
}

template <class Sample>
Sample load_sample(const std::uint8_t* samples, std::size_t index) {
    Sample value;
    std::memcpy(&value, samples + index * sizeof(Sample), sizeof(Sample));
    return value;
}

template <class Sample>
void store_sample(std::uint8_t* samples, std::size_t index, Sample value) {
    std::memcpy(samples + index * sizeof(Sample), &value, sizeof(Sample));
}

// Integers are scaled and rounded. Floats are clamped to 0..1, with no curve.
Image convert_samples(Image image, SampleType type);

// Grey is repeated, a new alpha is opaque, and colour becomes grey by keeping red.
Image convert_channels(Image image, std::uint32_t channels);

inline Image to_rgba8(Image image) {
    return convert_channels(convert_samples(std::move(image), SampleType::u8), 4);
}

// Copies `count` 8-bit pixels between RGB(A) and BGR(A). Grey pixels are copied as they are.
void copy_swapping_red_and_blue(const std::uint8_t* from, std::uint8_t* to, std::size_t count, std::uint32_t channels);

// Divides colour by alpha, clamping integers. Where alpha is 0 the colour is black.
void divide_by_alpha(Image& image);

}  // namespace kiln
