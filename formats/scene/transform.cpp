#include "formats/scene/transform.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "formats/base/portable_math.h"

namespace kiln {

Mat4 to_matrix(const Transform& transform) {
    Mat4 matrix = glm::mat4_cast(transform.rotation);
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= transform.scale[axis];
    matrix[3] = Vec4(transform.translation, 1);
    return matrix;
}

Transform decompose(const Mat4& matrix) {
    Transform transform{.translation = Vec3(matrix[3])};
    Mat3 axes(matrix);
    for (int axis = 0; axis < 3; ++axis) {
        transform.scale[axis] = static_cast<float>(glm::length(glm::dvec3(axes[axis])));
        axes[axis] = unit_or(axes[axis], Vec3(0));
    }
    if (mirrors(matrix)) {
        transform.scale.x = -transform.scale.x;
        axes[0] = -axes[0];
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (transform.scale[axis] != 0) continue;
        axes[axis] = unit_or(glm::cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]), Mat3(1)[axis]);
    }
    transform.rotation = unit_rotation(glm::quat_cast(axes));
    return transform;
}

Quat rotation_about(Vec3 axis, double radians) {
    const Vec3 unit = unit_or(axis, Vec3(0));
    if (unit == Vec3(0)) return {1, 0, 0, 0};
    return {static_cast<float>(portable::cos(radians / 2)), unit * static_cast<float>(portable::sin(radians / 2))};
}

Quat unit_rotation(Quat rotation) {
    const float length = glm::length(rotation);
    return length > 0 && std::isfinite(length) ? rotation / length : Quat(1, 0, 0, 0);
}

Quat slerp(Quat from, Quat to, float fraction) {
    if (glm::dot(from, to) < 0) to = -to;
    const double angle = portable::acos(glm::dot(from, to));
    if (angle < 1e-3) return unit_rotation(from * (1 - fraction) + to * fraction);
    const auto share = [&](double part) { return static_cast<float>(portable::sin(part * angle)); };
    return unit_rotation(from * share(1 - fraction) + to * share(fraction));
}

std::optional<Mat4> affine_inverse(const Mat4& matrix) {
    const glm::dmat3 axes(matrix);
    const double full_volume = glm::length(axes[0]) * glm::length(axes[1]) * glm::length(axes[2]);
    if (!(std::abs(glm::determinant(axes)) > 1e-7 * full_volume)) return std::nullopt;
    return Mat4(glm::inverse(glm::dmat4(matrix)));
}

Mat3 normal_matrix(const Mat4& matrix) {
    const glm::dmat3 axes(matrix);
    const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                               glm::cross(axes[0], axes[1]));
    const double largest = std::max({glm::length(cofactors[0]), glm::length(cofactors[1]), glm::length(cofactors[2])});
    return largest > 0 ? Mat3(cofactors * ((mirrors(matrix) ? -1 : 1) / largest)) : Mat3(1);
}

Vec3 unit_or(Vec3 vector, Vec3 fallback) {
    const glm::dvec3 wide(vector);
    const double length = glm::length(wide);
    return length > 0 && std::isfinite(length) ? Vec3(wide / length) : fallback;
}

}  // namespace kiln
