#pragma once

#include <vector>

#include "formats/image/image.h"

namespace kiln {

enum class TiffNumber : std::uint8_t { unsigned_integer, signed_integer, floating };
enum class TiffColor : std::uint8_t { grey, inverted_grey, rgb, palette, cmyk };

// How the samples of a TIFF pixel are stored and what they mean.
struct TiffPixels {
    unsigned bits = 8;     // 1 to 32, or 64
    unsigned samples = 1;  // in one pixel, with any that kiln drops
    TiffNumber number = TiffNumber::unsigned_integer;
    TiffColor color = TiffColor::grey;
    bool alpha = false;
    std::vector<std::array<float, 3>> palette;

    unsigned color_samples() const { return color == TiffColor::cmyk ? 4 : color == TiffColor::rgb ? 3 : 1; }
    unsigned kept_samples() const { return color_samples() + (alpha ? 1 : 0); }
    // Of the image that they become.
    std::uint32_t channels() const;
    SampleType sample_type() const;
};

// Where one sample of each pixel lies in a decoded row: at index `first`, and then every `step` samples.
struct TiffSampleRow {
    const std::uint8_t* row = nullptr;
    std::size_t first = 0;
    std::size_t step = 1;
};

// Converts `count` pixels. `sources` has an entry for each kept sample.
void convert_tiff_row(const TiffPixels& pixels, std::span<const TiffSampleRow> sources, std::size_t count,
                      std::uint8_t* out);

}  // namespace kiln
