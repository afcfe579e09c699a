#include "formats/image/rearrange.h"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "formats/base/parallel.h"

namespace kiln {
namespace {

constexpr std::size_t tile_extent = 64;

// Gives `visit` the size as a constant, so that copying a pixel is not a call.
template <std::size_t... Sizes, class Visit>
void with_one_of(std::size_t size, Visit visit) {
    ((size == Sizes ? visit(std::integral_constant<std::size_t, Sizes>{}) : void()), ...);
}

template <class Visit>
void with_pixel_size(const Image& image, Visit visit) {
    with_one_of<1, 2, 3, 4, 6, 8, 12, 16>(pixel_size(image), visit);
}

Image blank_like(const Image& image, std::uint32_t width, std::uint32_t height) {
    Image result = make_image(width, height, image.channels, image.type);
    result.linear_light = image.linear_light;
    return result;
}

}  // namespace

void flip_x(Image& image) {
    parallel_for(image.height, tile_extent, [&](std::size_t begin, std::size_t end) {
        const std::size_t width = image.width;
        Bytes copy(row_size(image));
        for (std::size_t y = begin; y < end; ++y) {
            std::uint8_t* row = &image.samples[y * copy.size()];
            std::copy_n(row, copy.size(), copy.data());
            with_pixel_size(image, [&, from = copy.data()](auto size) {
                for (std::size_t x = 0; x < width; ++x)
                    std::memcpy(row + x * size, from + (width - 1 - x) * size, size);
            });
        }
    });
}

void flip_y(Image& image) {
    const std::size_t size = row_size(image);
    parallel_for(image.height / 2, tile_extent, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            std::uint8_t* row = &image.samples[y * size];
            std::swap_ranges(row, row + size, &image.samples[(image.height - 1 - y) * size]);
        }
    });
}

Image transposed(const Image& image) {
    Image result = blank_like(image, image.height, image.width);
    parallel_for(image.width, tile_extent, [&](std::size_t begin, std::size_t end) {
        const std::size_t width = image.width;
        const std::size_t height = image.height;
        with_pixel_size(image, [&, from = image.samples.data(), to = result.samples.data()](auto size) {
            for (std::size_t top = 0; top < height; top += tile_extent) {
                for (std::size_t x = begin; x < end; ++x) {
                    for (std::size_t y = top; y < std::min(height, top + tile_extent); ++y) {
                        std::memcpy(to + (x * height + y) * size, from + (y * width + x) * size, size);
                    }
                }
            }
        });
    });
    return result;
}

Image cropped(const Image& image, const PixelRectangle& rectangle) {
    assert(rectangle.x + rectangle.width <= image.width && rectangle.y + rectangle.height <= image.height);
    Image result = blank_like(image, rectangle.width, rectangle.height);
    for (std::size_t y = 0; y < rectangle.height; ++y) {
        std::copy_n(&image.samples[(rectangle.y + y) * row_size(image) + rectangle.x * pixel_size(image)],
                    row_size(result), &result.samples[y * row_size(result)]);
    }
    return result;
}

void paste(Image& image, const Image& part, std::uint32_t x, std::uint32_t y) {
    assert(pixel_size(image) == pixel_size(part) && x + part.width <= image.width && y + part.height <= image.height);
    for (std::size_t row = 0; row < part.height; ++row) {
        std::copy_n(&part.samples[row * row_size(part)], row_size(part),
                    &image.samples[(y + row) * row_size(image) + x * pixel_size(image)]);
    }
}

}  // namespace kiln
