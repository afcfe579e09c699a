#include "cookers/image/cube_maps.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <numbers>

#include "cookers/image/edges.h"
#include "formats/base/diagnostics.h"
#include "formats/base/portable_math.h"
#include "formats/image/image_set.h"
#include "formats/image/rearrange.h"

namespace kiln {
namespace {

using Direction = glm::dvec3;

struct FaceAxes {
    Direction out;
    Direction right;
    Direction down;
};

FaceAxes face_axes(std::size_t face) {
    const double sign = face % 2 == 0 ? 1 : -1;
    if (face < 2) return {{sign, 0, 0}, {0, 0, -sign}, {0, -1, 0}};
    if (face < 4) return {{0, sign, 0}, {1, 0, 0}, {0, 0, sign}};
    return {{0, 0, sign}, {sign, 0, 0}, {0, -1, 0}};
}

// From -1 to 1 across the image.
double centered(std::uint32_t texel, std::uint32_t size) {
    return (2.0 * texel + 1) / size - 1;
}

class BilinearSampler {
public:
    BilinearSampler(const Raster& raster, Edge across)
        : texels_(std::make_shared<const std::vector<Texel>>(all_texels(raster))),
          width_(raster.width),
          height_(raster.height),
          across_(across) {}

    // Both run from -1 to 1.
    Texel operator()(double right, double down) const {
        const double x = (right + 1) / 2 * width_ - 0.5;
        const double y = (down + 1) / 2 * height_ - 0.5;
        const auto left = static_cast<std::int64_t>(std::floor(x));
        const auto top = static_cast<std::int64_t>(std::floor(y));
        const auto mix = [](Texel a, Texel b, double share) { return a + (b - a) * static_cast<float>(share); };
        const auto along = [&](std::int64_t line) {
            const Texel* row = &(*texels_)[std::size_t{inside_image(line, height_, Edge::clamp)} * width_];
            return mix(row[inside_image(left, width_, across_)], row[inside_image(left + 1, width_, across_)],
                       x - std::floor(x));
        };
        return mix(along(top), along(top + 1), y - std::floor(y));
    }

private:
    std::shared_ptr<const std::vector<Texel>> texels_;
    std::uint32_t width_;
    std::uint32_t height_;
    Edge across_;
};

// look(direction) gives the texel for a unit direction.
template <class Look>
RasterSet cube_by_direction(RasterShape shape, std::uint32_t size, Look look) {
    shape.width = shape.height = size;
    RasterSet cube{.faces = 6};
    for (std::size_t face = 0; face < 6; ++face) {
        cube.surfaces.push_back(generated_raster(shape, [=, axes = face_axes(face)](std::uint32_t y, Texel* row) {
            for (std::uint32_t x = 0; x < size; ++x) {
                row[x] =
                    look(glm::normalize(axes.out + axes.right * centered(x, size) + axes.down * centered(y, size)));
            }
        }));
    }
    return cube;
}

bool has_proportions(const RasterShape& shape, std::uint64_t columns, std::uint64_t rows) {
    return shape.width * rows == shape.height * columns;
}

}  // namespace

bool is_cross_or_strip(const RasterShape& shape) {
    return has_proportions(shape, 4, 3) || has_proportions(shape, 3, 4) || has_proportions(shape, 6, 1) ||
           has_proportions(shape, 1, 6);
}

RasterSet cube_from_cross(Raster cross) {
    if (!is_cross_or_strip(cross)) {
        fail({}, "bad-cube-map",
             "a {}x{} image is neither a cross of square faces (4:3 or 3:4) nor a strip (6:1 or 1:6)", cross.width,
             cross.height);
    }
    const bool strip = has_proportions(cross, 6, 1) || has_proportions(cross, 1, 6);
    const bool upright = cross.height > cross.width;
    const std::uint32_t size = std::min(cross.width, cross.height) / (strip ? 1 : 3);
    cross = with_pixels(std::move(cross), [](Image image) { return image; });
    RasterSet cube{.faces = 6};
    for (std::uint32_t face = 0; face < 6; ++face) {
        const bool at_foot = !strip && upright && face == 5;
        std::array<std::uint32_t, 2> cell = cross_cells[face];
        if (strip) cell = {upright ? 0 : face, upright ? face : 0};
        if (at_foot) cell = {1, 3};
        Image image = cropped(*cross.image, {cell[0] * size, cell[1] * size, size, size});
        if (at_foot) {
            flip_x(image);
            flip_y(image);
        }
        cube.surfaces.push_back(stored_raster(std::move(image)));
        cube.surfaces.back().type = cross.type;
    }
    return cube;
}

RasterSet cube_from_panorama(const Raster& panorama, std::uint32_t size) {
    return cube_by_direction(panorama, size, [sample = BilinearSampler(panorama, Edge::wrap)](Direction direction) {
        return sample(portable::atan2(direction.x, direction.z) / std::numbers::pi,
                      2 * portable::acos(direction.y) / std::numbers::pi - 1);
    });
}

RasterSet cube_from_sphere_map(const Raster& sphere, std::uint32_t size) {
    return cube_by_direction(sphere, size, [sample = BilinearSampler(sphere, Edge::clamp)](Direction direction) {
        const Direction halfway = direction + Direction(0, 0, 1);
        const double length = glm::length(halfway);
        return length < 1e-9 ? sample(1, 0) : sample(halfway.x / length, -halfway.y / length);
    });
}

Raster sphere_map_of(const RasterSet& cube, std::uint32_t size) {
    std::vector<BilinearSampler> faces;
    for (std::size_t face = 0; face < 6; ++face) faces.emplace_back(cube.surfaces[face], Edge::clamp);
    RasterShape shape = cube.surfaces.front();
    shape.width = shape.height = size;
    return generated_raster(shape, [faces, size](std::uint32_t y, Texel* row) {
        for (std::uint32_t x = 0; x < size; ++x) {
            // Outside the ball this gives the colour of its rim, so that mips draw no ring.
            Direction normal(centered(x, size), -centered(y, size), 0);
            normal.z = std::sqrt(std::max(0.0, 1 - glm::dot(normal, normal)));
            const Direction seen = 2 * normal.z * normal - Direction(0, 0, 1);
            const Direction reach = glm::abs(seen);
            const int axis = reach.x >= std::max(reach.y, reach.z) ? 0 : reach.y >= reach.z ? 1 : 2;
            const std::size_t face = 2 * axis + (seen[axis] < 0 ? 1 : 0);
            const FaceAxes axes = face_axes(face);
            row[x] = faces[face](glm::dot(seen, axes.right) / reach[axis], glm::dot(seen, axes.down) / reach[axis]);
        }
    });
}

RasterSet normalization_cube(std::uint32_t size) {
    return cube_by_direction({.channels = 3}, size, [](Direction direction) {
        const glm::vec3 stored(direction / 2.0 + 0.5);
        return Texel{stored.x, stored.y, stored.z, 1};
    });
}

}  // namespace kiln
