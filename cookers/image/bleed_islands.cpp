#include "cookers/image/bleed_islands.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "cookers/image/atlas_background.h"
#include "cookers/image/bleed.h"
#include "cookers/image/edges.h"

namespace kiln {
namespace {

struct TexelPoint {
    double x;
    double y;
};

// Marks a texel `source` if a triangle covers its centre, and `kept` if one only grazes it.
class IslandMask {
public:
    IslandMask(std::uint32_t width, std::uint32_t height)
        : width_(width), height_(height), texels_(std::size_t{width} * height, BleedTexel::gap) {}

    void add_triangle(std::span<const double> uvs) {
        std::array<TexelPoint, 3> corners{};
        for (std::size_t i = 0; i < 3; ++i) {
            corners[i] = {std::clamp(uvs[2 * i], 0.0, 1.0) * width_, std::clamp(uvs[2 * i + 1], 0.0, 1.0) * height_};
        }
        if (uvs[0] == uvs[2] && uvs[0] == uvs[4] && uvs[1] == uvs[3] && uvs[1] == uvs[5]) return add_point(corners[0]);
        const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
        const auto [first, end] = grazed_range(top, bottom, height_);
        for (std::size_t y = first; y < end; ++y) {
            BleedTexel* row = &texels_[y * width_];
            const auto line = static_cast<double>(y);
            if (const auto span = extent_between(corners, line, line + 1)) {
                const auto [left, right] = grazed_range(span->first, span->second, width_);
                std::replace(row + left, row + right, BleedTexel::gap, BleedTexel::kept);
            }
            if (const auto span = extent_between(corners, line + 0.5, line + 0.5)) {
                const auto left = static_cast<std::size_t>(std::ceil(span->first - 0.5));
                const auto right = static_cast<std::size_t>(std::floor(span->second - 0.5) + 1);
                if (left < right) std::fill(row + left, row + right, BleedTexel::source);
            }
        }
    }

    bool near_source(std::size_t index) const {
        const std::size_t x = index % width_;
        const std::size_t y = index / width_;
        const auto from = [](std::size_t position) { return position < 2 ? 0 : position - 2; };
        for (std::size_t row = from(y); row < std::min<std::size_t>(y + 3, height_); ++row) {
            for (std::size_t column = from(x); column < std::min<std::size_t>(x + 3, width_); ++column) {
                if (texels_[row * width_ + column] == BleedTexel::source) return true;
            }
        }
        return false;
    }

    std::vector<BleedTexel>& texels() { return texels_; }

private:
    // A face whose UVs are all one point picks a colour from a palette, by a bilinear sample there.
    void add_point(TexelPoint point) {
        for (const double down : {-0.49, 0.49}) {
            for (const double right : {-0.49, 0.49}) {
                const auto x = inside_image(static_cast<std::int64_t>(std::floor(point.x + right)), width_, Edge::wrap);
                const auto y = inside_image(static_cast<std::int64_t>(std::floor(point.y + down)), height_, Edge::wrap);
                texels_[std::size_t{y} * width_ + x] = BleedTexel::source;
            }
        }
    }

    // At least one texel. An island that ends on a boundary, give or take rounding, does not reach across it.
    static std::pair<std::size_t, std::size_t> grazed_range(double low, double high, std::uint32_t size) {
        const std::size_t first = std::min<std::size_t>(static_cast<std::size_t>(low + 0.01), size - 1);
        return {first, std::clamp<std::size_t>(static_cast<std::size_t>(high + 0.99), first + 1, size)};
    }

    // The least and greatest x of the triangle between two horizontal lines.
    static std::optional<std::pair<double, double>> extent_between(const std::array<TexelPoint, 3>& corners, double top,
                                                                   double bottom) {
        std::optional<std::pair<double, double>> extent;
        for (std::size_t i = 0; i < 3; ++i) {
            TexelPoint a = corners[i];
            TexelPoint b = corners[(i + 1) % 3];
            if (a.y > b.y) std::swap(a, b);  // so that both triangles at an edge find the same crossings
            if (b.y < top || a.y > bottom) continue;
            const auto x_at = [&](double y) { return a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y)); };
            for (const double x : {a.y < top ? x_at(top) : a.x, b.y > bottom ? x_at(bottom) : b.x}) {
                extent = extent ? std::pair(std::min(extent->first, x), std::max(extent->second, x)) : std::pair(x, x);
            }
        }
        return extent;
    }

    std::uint32_t width_;
    std::uint32_t height_;
    std::vector<BleedTexel> texels_;
};

// No atlas is laid out like this, and drawing it could take minutes.
bool overlap_heavily(std::span<const double> triangles) {
    double heights = 0;
    for (std::size_t i = 0; i + 6 <= triangles.size(); i += 6) {
        const auto [top, bottom] = std::minmax({triangles[i + 1], triangles[i + 3], triangles[i + 5]});
        heights += bottom - top;
    }
    return heights > 1000 + 8 * std::sqrt(static_cast<double>(triangles.size()));
}

}  // namespace

bool bleed_islands(Image& image, std::span<const double> triangles, bool only_atlases) {
    // In a smaller image, a texel beside an island is more likely a colour of its own than a margin.
    if (only_atlases && std::max(image.width, image.height) < 32) return false;
    if (overlap_heavily(triangles)) return false;
    IslandMask mask(image.width, image.height);
    for (std::size_t first = 0; first + 6 <= triangles.size(); first += 6)
        mask.add_triangle(triangles.subspan(first, 6));
    const std::optional<AtlasColor> background = find_background(image, mask.texels());
    if (only_atlases && !background) return false;

    // A grazed texel may be paint, or background that the painter's rasteriser missed. Far from any covered centre
    // it is all that a thin triangle has.
    std::vector<std::pair<std::size_t, BleedTexel>> decided;
    for (std::size_t i = 0; i < mask.texels().size(); ++i) {
        if (mask.texels()[i] != BleedTexel::kept) continue;
        if (!mask.near_source(i)) {
            decided.emplace_back(i, BleedTexel::source);
        } else if (!background || nearly_same_color(visible_color(image, i), *background)) {
            decided.emplace_back(i, BleedTexel::gap);
        }
    }
    for (const auto& [index, texel] : decided) mask.texels()[index] = texel;
    if (only_atlases && background) keep_unused_paint(image, *background, mask.texels());
    fill_gaps(image, mask.texels(), true);
    return true;
}

}  // namespace kiln
