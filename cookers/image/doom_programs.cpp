#include "cookers/image/doom_programs.h"

#include <algorithm>
#include <cmath>

#include "formats/base/parallel.h"
#include "formats/scene/vectors.h"

namespace kiln::doom {
namespace {

// Calls visit(x, y, pixel) for every pixel of `image`.
template <class Visit>
void change_pixels(Image& image, Visit visit) {
    parallel_for(image.height, 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            for (std::size_t x = 0; x < image.width; ++x) visit(x, y, &image.samples[4 * (y * image.width + x)]);
        }
    });
}

// For coordinates less than twice the size.
const std::uint8_t* wrapped_pixel(const Image& image, std::size_t x, std::size_t y) {
    if (x >= image.width) x -= image.width;
    if (y >= image.height) y -= image.height;
    return &image.samples[4 * (y * image.width + x)];
}

const std::uint8_t* point_sample(const Image& image, const Image& grid, std::size_t x, std::size_t y) {
    return wrapped_pixel(image, x * image.width / grid.width, y * image.height / grid.height);
}

int mean_of_colors(const std::uint8_t* pixel) {
    return (pixel[0] + pixel[1] + pixel[2]) / 3;
}

Vec3 unit_or_zero(Vec3 vector) {
    const float length = std::sqrt(vector.x * vector.x + vector.y * vector.y + vector.z * vector.z);
    return length > 0 ? vector / length : vector;
}

Vec3 decode_normal(const std::uint8_t* pixel) {
    return (Vec3(pixel[0], pixel[1], pixel[2]) - 128.0F) / 127.0F;
}

void encode_normal(Vec3 direction, std::uint8_t* pixel) {
    const Vec3 normal = unit_or_zero(direction);
    for (int axis = 0; axis < 3; ++axis) pixel[axis] = static_cast<std::uint8_t>(127 * normal[axis] + 128);
}

}  // namespace

Image heightmap(const Image& heights, double scale) {
    const auto k = static_cast<float>(std::clamp(scale, -1e9, 1e9) / 256);
    Image normals = make_image(heights.width, heights.height, 4);
    change_pixels(normals, [&](std::size_t x, std::size_t y, std::uint8_t* pixel) {
        const auto height = [&](std::size_t right, std::size_t down) {
            return static_cast<float>(mean_of_colors(wrapped_pixel(heights, x + right, y + down)));
        };
        const float slope_down = (height(0, 0) - height(0, 1)) * k;
        encode_normal(unit_or_zero({(height(0, 0) - height(1, 0)) * k, slope_down, 1}) +
                          unit_or_zero({(height(0, 1) - height(1, 1)) * k, slope_down, 1}),
                      pixel);
        pixel[3] = 255;
    });
    return normals;
}

Image add_normals(Image first, const Image& second) {
    change_pixels(first, [&](std::size_t x, std::size_t y, std::uint8_t* pixel) {
        Vec3 normal = decode_normal(pixel);
        const float sideways = normal.x * normal.x + normal.y * normal.y;
        if (sideways + normal.z * normal.z < 1) normal.z = std::sqrt(1 - sideways);
        const Vec3 added = decode_normal(point_sample(second, first, x, y));
        encode_normal({normal.x + added.x, normal.y + added.y, normal.z}, pixel);
        pixel[3] = 255;
    });
    return first;
}

Image smooth_normals(const Image& normals) {
    Image smoothed = normals;
    change_pixels(smoothed, [&](std::size_t x, std::size_t y, std::uint8_t* pixel) {
        Vec3 sum(0);
        for (const std::size_t row : {y + normals.height - 1, y, y + 1}) {
            for (const std::size_t column : {x + normals.width - 1, x, x + 1}) {
                const std::uint8_t* near = wrapped_pixel(normals, column, row);
                if (near[0] + near[1] + near[2] != 0) sum += decode_normal(near);  // mid-grey adds nothing anyway
            }
        }
        encode_normal(sum, pixel);
    });
    return smoothed;
}

Image add(Image first, const Image& second) {
    change_pixels(first, [&](std::size_t x, std::size_t y, std::uint8_t* pixel) {
        const std::uint8_t* other = point_sample(second, first, x, y);
        for (int i = 0; i < 4; ++i) pixel[i] = static_cast<std::uint8_t>(std::min(pixel[i] + other[i], 255));
    });
    return first;
}

Image scale(Image image, std::span<const double, 4> factors) {
    change_pixels(image, [&](std::size_t, std::size_t, std::uint8_t* pixel) {
        for (std::size_t i = 0; i < 4; ++i) {
            const auto factor = static_cast<float>(std::clamp(factors[i], 0.0, 256.0));
            pixel[i] = static_cast<std::uint8_t>(std::min(static_cast<float>(pixel[i]) * factor, 255.0F));
        }
    });
    return image;
}

Image make_alpha(Image image) {
    change_pixels(image, [](std::size_t, std::size_t, std::uint8_t* pixel) {
        pixel[3] = static_cast<std::uint8_t>(mean_of_colors(pixel));
        std::fill_n(pixel, 3, 255);
    });
    return image;
}

}  // namespace kiln::doom
