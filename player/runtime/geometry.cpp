#include "player/runtime/geometry.h"

#include <algorithm>

namespace kiln::runtime {
namespace {

Float3 row_of(const Affine& matrix, std::size_t row) {
    return {matrix[4 * row], matrix[4 * row + 1], matrix[4 * row + 2]};
}

// sin(t * angle) / sin(angle), as a power series in cos(angle) - 1 (Eberly, "A Fast and Accurate Algorithm for
// Computing SLERP"). Neighbouring keys need two or three terms, and a right angle about twenty.
float arc_weight(float t, float cosine) {
    constexpr std::size_t most_terms = 24;
    static constexpr auto reciprocals = [] {
        std::array<float, most_terms> table{};
        for (std::size_t i = 1; i < most_terms; ++i) table[i] = 1.0F / static_cast<float>(i * (2 * i + 1));
        return table;
    }();
    float term = t;
    float sum = t;
    for (std::size_t i = 1; i < most_terms && std::abs(term) > 1e-7F; ++i) {
        term *= (t * t - static_cast<float>(i * i)) * reciprocals[i] * (cosine - 1);
        sum += term;
    }
    return sum;
}

}  // namespace

Float3 transform_normal(const Affine& matrix, const Float3& normal) {
    const Float3 x = row_of(matrix, 0);
    const Float3 y = row_of(matrix, 1);
    const Float3 z = row_of(matrix, 2);
    const Float3 turned{dot(cross(y, z), normal), dot(cross(z, x), normal), dot(cross(x, y), normal)};
    return normalize(add_scaled({}, turned, mirrors(matrix) ? -1 : 1));
}

pack::Box transform_box(const Affine& matrix, const pack::Box& box) {
    pack::Box result;
    for (std::size_t row = 0; row < 3; ++row) {
        result.min[row] = result.max[row] = matrix[4 * row + 3];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const float low = matrix[4 * row + axis] * box.min[axis];
            const float high = matrix[4 * row + axis] * box.max[axis];
            result.min[row] += std::min(low, high);
            result.max[row] += std::max(low, high);
        }
    }
    return result;
}

bool mirrors(const Affine& matrix) {
    return dot(row_of(matrix, 0), cross(row_of(matrix, 1), row_of(matrix, 2))) < 0;
}

Affine multiply(const Affine& outer, const Affine& inner) {
    Affine product{};
    for (std::size_t row = 0; row < 12; row += 4) {
        for (std::size_t column = 0; column < 4; ++column) {
            product[row + column] =
                outer[row] * inner[column] + outer[row + 1] * inner[4 + column] + outer[row + 2] * inner[8 + column];
        }
        product[row + 3] += outer[row + 3];
    }
    return product;
}

Rotation multiply(const Rotation& outer, const Rotation& inner) {
    const auto [x, y, z, w] = outer;
    return {w * inner[0] + x * inner[3] + y * inner[2] - z * inner[1],
            w * inner[1] - x * inner[2] + y * inner[3] + z * inner[0],
            w * inner[2] + x * inner[1] - y * inner[0] + z * inner[3],
            w * inner[3] - x * inner[0] - y * inner[1] - z * inner[2]};
}

Affine compose(const Float3& translation, const Rotation& rotation, const Float3& scale) {
    const auto [x, y, z, w] = rotation;
    const auto [sx, sy, sz] = scale;
    return {
        (1 - 2 * (y * y + z * z)) * sx, 2 * (x * y - w * z) * sy,       2 * (x * z + w * y) * sz,       translation[0],
        2 * (x * y + w * z) * sx,       (1 - 2 * (x * x + z * z)) * sy, 2 * (y * z - w * x) * sz,       translation[1],
        2 * (x * z - w * y) * sx,       2 * (y * z + w * x) * sy,       (1 - 2 * (x * x + y * y)) * sz, translation[2]};
}

Rotation slerp(const Rotation& from, const Rotation& to, float fraction) {
    if (fraction == 0) return from;
    const float cosine = dot(from, to);
    const float share = arc_weight(fraction, std::abs(cosine));
    const Rotation start = add_scaled({}, from, arc_weight(1 - fraction, std::abs(cosine)));
    return normalize(add_scaled(start, to, cosine < 0 ? -share : share));
}

Rotation rotation_about(const Float3& axis, float radians) {
    if (dot(axis, axis) == 0) return no_rotation;
    const Float3 vector = add_scaled({}, normalize(axis), std::sin(radians / 2));
    return {vector[0], vector[1], vector[2], std::cos(radians / 2)};
}

}  // namespace kiln::runtime
