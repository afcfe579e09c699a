#include "tests/support/block_images.h"

#include <algorithm>
#include <random>

namespace kiln::test {
namespace {

void paint_patch(Image& image, std::uint32_t left, std::uint32_t top, bool alpha, std::mt19937& random) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const int regions = 1 + below(3);
    const int slope = std::array{0, 1, 4, 12}[below(4)];
    const int noise = slope == 0 ? 1 : std::array{1, 3, 12}[below(3)];
    const int alpha_kind = alpha ? below(4) : 0;
    const std::array<int, 2> border_direction = {below(3), below(3)};
    std::array<std::array<std::array<int, 3>, 4>, 3> planes{};  // by region and channel: a value and two slopes
    for (auto& region : planes) {
        for (auto& plane : region) plane = {below(256), below(2 * slope + 1) - slope, below(2 * slope + 1) - slope};
    }
    for (int y = 0; y < 4 && top + y < image.height; ++y) {
        for (int x = 0; x < 4 && left + x < image.width; ++x) {
            const int region = std::min(regions - 1, (x * border_direction[0] + y * border_direction[1]) / 3);
            std::uint8_t* pixel = &image.samples[(std::size_t{top + y} * image.width + left + x) * 4];
            for (int c = 0; c < 4; ++c) {
                const auto& [value, per_x, per_y] = planes[region][c];
                pixel[c] = static_cast<std::uint8_t>(std::clamp(value + per_x * x + per_y * y + below(noise), 0, 255));
            }
            if (alpha_kind < 3) pixel[3] = alpha_kind == 0 || (alpha_kind == 2 && region > 0) ? 255 : 0;
        }
    }
}

}  // namespace

Bytes random_bytes(std::size_t count, std::uint32_t seed) {
    std::mt19937 random(seed);
    Bytes bytes(count);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
    return bytes;
}

Image patchwork_image(std::uint32_t width, std::uint32_t height, bool alpha, std::uint32_t seed) {
    std::mt19937 random(seed);
    Image image = make_image(width, height, 4);
    for (std::uint32_t top = 0; top < height; top += 4) {
        for (std::uint32_t left = 0; left < width; left += 4) paint_patch(image, left, top, alpha, random);
    }
    return image;
}

}  // namespace kiln::test
