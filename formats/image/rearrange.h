#pragma once

#include "formats/image/image.h"

// Moves whole pixels, at any depth, and changes none.
namespace kiln {

struct PixelRectangle {
    std::uint32_t x = 0;  // from the left
    std::uint32_t y = 0;  // from the top
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

// Swaps left and right.
void flip_x(Image& image);
// Swaps top and bottom.
void flip_y(Image& image);
// Rows become columns.
Image transposed(const Image& image);
// The rectangle must lie inside the image.
Image cropped(const Image& image, const PixelRectangle& rectangle);
// Both have the same kind of pixel, and `part` fits at that place.
void paste(Image& image, const Image& part, std::uint32_t x, std::uint32_t y);

}  // namespace kiln
