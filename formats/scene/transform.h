#pragma once

#include <optional>

#include "formats/scene/vectors.h"

namespace kiln {

// Scale, then turn, then move.
struct Transform {
    Vec3 translation{0};
    Quat rotation{1, 0, 0, 0};
    Vec3 scale{1};
};

Mat4 to_matrix(const Transform& transform);
// Shear is lost, and a mirror becomes a negative x scale.
Transform decompose(const Mat4& matrix);

// Anticlockwise about `axis`, of any length. A zero axis gives no rotation.
Quat rotation_about(Vec3 axis, double radians);
// The identity for a quaternion of zero length.
Quat unit_rotation(Quat rotation);
// Along the shorter arc, at constant speed.
Quat slerp(Quat from, Quat to, float fraction);

inline Vec3 transform_point(const Mat4& matrix, Vec3 point) {
    return Vec3(matrix[0]) * point.x + Vec3(matrix[1]) * point.y + Vec3(matrix[2]) * point.z + Vec3(matrix[3]);
}
inline bool mirrors(const Mat4& matrix) {
    return glm::determinant(glm::dmat3(matrix)) < 0;
}
// Empty if the matrix flattens space.
std::optional<Mat4> affine_inverse(const Mat4& matrix);
// The inverse transpose up to a positive factor, which exists for a singular matrix too. Normalise what it gives.
Mat3 normal_matrix(const Mat4& matrix);
// `fallback` if the vector has no direction.
Vec3 unit_or(Vec3 vector, Vec3 fallback);

}  // namespace kiln
