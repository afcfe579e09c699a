#include "cookers/image/normal_maps.h"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

// The fourth lane passes through both of these.
Texel stored_unit_normal(Texel normal) {
    const float squared = normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2];
    if (!(squared > 1e-4F && squared < 1e30F)) return Texel{0.5F, 0.5F, 1, normal[3]};
    const float scale = 0.5F / std::sqrt(squared);
    return normal * Texel{scale, scale, scale, 1} + Texel{0.5F, 0.5F, 0.5F, 0};
}

Texel normal_vector(Texel stored) {
    Texel normal = stored * Texel{2, 2, 2, 1} - Texel{1, 1, 1, 0};
    if (stored[2] == 0) normal[2] = std::sqrt(std::max(0.0F, 1 - normal[0] * normal[0] - normal[1] * normal[1]));
    return normal;
}

class HeightNormalRows {
public:
    HeightNormalRows(const Raster& heights, SlopeKernel kernel, float strength, Edges edges)
        : heights_(read_rows(heights)),
          height_(heights.height),
          edges_(edges),
          side_weight_(kernel == SlopeKernel::sobel ? 0.25F : 0.0F),
          scale_(strength * unit_bump_height * static_cast<float>(std::max(heights.width, heights.height)) / 2),
          out_(heights.width) {
        for (std::vector<float>& row : window_) row.resize(out_.size() + 2);
    }

    const Texel* operator()(std::uint32_t y) {
        move_window(y);
        const auto& [above, here, below] = window_;
        const float middle_weight = 1 - 2 * side_weight_;
        for (std::size_t x = 0; x < out_.size(); ++x) {
            const float right = middle_weight * (here[x + 2] - here[x]) +
                                side_weight_ * ((above[x + 2] - above[x]) + (below[x + 2] - below[x]));
            const float down = middle_weight * (below[x + 1] - above[x + 1]) +
                               side_weight_ * ((below[x] - above[x]) + (below[x + 2] - above[x + 2]));
            out_[x] = stored_unit_normal(Texel{-right * scale_, down * scale_, 1, 1});
        }
        return out_.data();
    }

private:
    void load(std::int64_t y, std::vector<float>& row) {
        const Texel* texels = heights_(inside_image(y, height_, edges_.y));
        const std::size_t width = out_.size();
        for (std::size_t x = 0; x < width; ++x) row[x + 1] = texels[x][0];
        const bool wraps = edges_.x == Edge::wrap || width == 1;
        row[0] = wraps ? row[width] : 2 * row[1] - row[2];
        row[width + 1] = wraps ? row[1] : 2 * row[width] - row[width - 1];
    }

    void move_window(std::int64_t y) {
        auto& [above, here, below] = window_;
        if (y == middle_ + 1) {
            std::ranges::rotate(window_, window_.begin() + 1);
        } else {
            load(y - 1, above);
            load(y, here);
        }
        load(y + 1, below);
        middle_ = y;
        if (edges_.y == Edge::wrap || (y > 0 && y + 1 < height_)) return;
        std::vector<float>& outside = y == 0 ? above : below;
        const std::vector<float>& opposite = y == 0 ? below : above;
        for (std::size_t x = 0; x < here.size(); ++x) outside[x] = 2 * here[x] - opposite[x];
    }

    RowReader heights_;
    std::uint32_t height_;
    Edges edges_;
    float side_weight_;
    float scale_;  // from the difference across two texels to a slope
    std::vector<Texel> out_;
    std::array<std::vector<float>, 3> window_;  // each with one more height at either end
    std::int64_t middle_ = -2;
};

RasterShape with_three_colors(RasterShape shape) {
    if (shape.channels < 3) shape.channels += 2;
    return shape;
}

}  // namespace

Raster normals_from_height(Raster heights, SlopeKernel kernel, float strength, Edges edges) {
    const RasterShape shape{heights.width, heights.height, 3};
    return computed_raster(shape, [=, heights = std::move(heights)]() -> RowReader {
        return HeightNormalRows(heights, kernel, strength, edges);
    });
}

Raster renormalized(Raster normals) {
    const RasterShape shape = with_three_colors(normals);
    return map_texels(std::move(normals), shape, [](Texel texel) { return stored_unit_normal(normal_vector(texel)); });
}

Raster combined_normals(Raster base, Raster detail) {
    const RasterShape shape = with_three_colors(base);
    return combine_texels(renormalized(std::move(base)), std::move(detail), shape, [](Texel stored, Texel over) {
        const Texel t = normal_vector(stored) + Texel{0, 0, 1, 0};
        const Texel u = normal_vector(over) * Texel{-1, -1, 1, 0};
        Texel turned = t * (t[0] * u[0] + t[1] * u[1] + t[2] * u[2]) - u * t[2];
        turned[3] = stored[3];
        return stored_unit_normal(turned);
    });
}

}  // namespace kiln
