#pragma once

#include <cmath>

#include "formats/pack/model_layout.h"

// Arithmetic on the pack's own array types. It uses only + - * / and sqrt, so every CPU gives the same bits.
namespace kiln::runtime {

using pack::Affine;
using pack::Float3;
using pack::Float4;
// A unit quaternion: x, y, z, w.
using Rotation = Float4;

inline constexpr Affine identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
inline constexpr Rotation no_rotation{0, 0, 0, 1};

template <std::size_t N>
constexpr float dot(const std::array<float, N>& a, const std::array<float, N>& b) {
    float sum = 0;
    for (std::size_t i = 0; i < N; ++i) sum += a[i] * b[i];
    return sum;
}

// a + b * factor.
template <std::size_t N>
constexpr std::array<float, N> add_scaled(std::array<float, N> a, const std::array<float, N>& b, float factor) {
    for (std::size_t i = 0; i < N; ++i) a[i] += b[i] * factor;
    return a;
}

template <std::size_t N>
constexpr std::array<float, N> mix(std::array<float, N> from, const std::array<float, N>& to, float fraction) {
    for (std::size_t i = 0; i < N; ++i) from[i] += (to[i] - from[i]) * fraction;
    return from;
}

// A vector of no length stays as it is.
template <std::size_t N>
std::array<float, N> normalize(std::array<float, N> vector) {
    const float length = std::sqrt(dot(vector, vector));
    for (float& component : vector) component /= length > 0 ? length : 1;
    return vector;
}

constexpr Float3 cross(const Float3& a, const Float3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

constexpr Float3 transform_vector(const Affine& m, const Float3& v) {
    return {m[0] * v[0] + m[1] * v[1] + m[2] * v[2], m[4] * v[0] + m[5] * v[1] + m[6] * v[2],
            m[8] * v[0] + m[9] * v[1] + m[10] * v[2]};
}

constexpr Float3 transform_point(const Affine& m, const Float3& point) {
    return add_scaled(transform_vector(m, point), {m[3], m[7], m[11]}, 1);
}

// Of unit length, and right under any scale, shear or mirror.
Float3 transform_normal(const Affine& matrix, const Float3& normal);
// The smallest upright box round the transformed one.
pack::Box transform_box(const Affine& matrix, const pack::Box& box);
bool mirrors(const Affine& matrix);

// `inner` acts first.
Affine multiply(const Affine& outer, const Affine& inner);
Rotation multiply(const Rotation& outer, const Rotation& inner);
// Scale, then turn, then move.
Affine compose(const Float3& translation, const Rotation& rotation, const Float3& scale);

// Along the shorter arc, at constant speed.
Rotation slerp(const Rotation& from, const Rotation& to, float fraction);
// Anticlockwise about `axis`, of any length. Unlike the rest, this calls the C library's sine.
Rotation rotation_about(const Float3& axis, float radians);

}  // namespace kiln::runtime
