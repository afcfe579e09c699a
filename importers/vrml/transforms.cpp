#include "importers/vrml/transforms.h"

#include <glm/gtc/quaternion.hpp>

#include "formats/base/portable_math.h"
#include "formats/scene/transform.h"

namespace kiln::vrml {
namespace {

Mat3 uv_shift(Vec2 offset) {
    return {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(offset, 1)};
}

}  // namespace

TransformFields transform_fields(const Element& transform) {
    return {transform.vec3("translation", Vec3(0)), transform.vec3("center", Vec3(0)), transform.rotation("rotation"),
            transform.rotation("scaleOrientation"),
            transform.vec3(transform.version == Version::vrml1 ? "scaleFactor" : "scale", Vec3(1))};
}

Mat4 transform_matrix(const TransformFields& fields) {
    Mat3 stretch(to_matrix({.scale = fields.scale}));
    if (fields.scale != Vec3(fields.scale.x)) {
        const Mat3 axes = glm::mat3_cast(fields.scale_orientation);
        stretch = axes * stretch * glm::transpose(axes);
    }
    const Mat3 linear = glm::mat3_cast(fields.rotation) * stretch;
    Mat4 matrix(linear);
    matrix[3] = Vec4(fields.translation + (fields.center - linear * fields.center), 1);
    return matrix;
}

Mat4 written_matrix(const Element& transform, Report& report) {
    const std::span<const float> numbers = transform.reals("matrix");
    Mat4 matrix(1);
    for (int i = 0; i < static_cast<int>(numbers.size()); ++i)
        matrix[i / 4][i % 4] = numbers[static_cast<std::size_t>(i)];
    if (matrix[3][3] != 0) matrix /= float(matrix[3][3]);
    if (glm::length(Vec3(matrix[0][3], matrix[1][3], matrix[2][3])) > 1e-6F) {
        report.dropped(transform.place, "the perspective parts of matrices");
    }
    for (int column = 0; column < 4; ++column) matrix[column][3] = column == 3 ? 1 : 0;
    return matrix;
}

Mat3 texture_matrix(const Element& transform) {
    const bool is_vrml1 = transform.version == Version::vrml1;
    const Vec2 center = transform.vec2("center", Vec2(0));
    const Vec2 factors = transform.vec2(is_vrml1 ? "scaleFactor" : "scale", Vec2(1));
    const float angle = transform.real("rotation", 0);
    const auto cosine = static_cast<float>(portable::cos(angle));
    const auto sine = static_cast<float>(portable::sin(angle));
    const Mat3 move = uv_shift(transform.vec2("translation", Vec2(0)));
    const Mat3 turn(Vec3(cosine, sine, 0), Vec3(-sine, cosine, 0), Vec3(0, 0, 1));
    const Mat3 scale(Vec3(factors.x, 0, 0), Vec3(0, factors.y, 0), Vec3(0, 0, 1));
    if (is_vrml1) return move * uv_shift(center) * turn * scale * uv_shift(-center);
    // VRML 97 has the same factors in the opposite order, which also turns the sign of the centre.
    return uv_shift(-center) * scale * turn * uv_shift(center) * move;
}

UvMatrix to_uv_transform(const Mat3& matrix) {
    const Mat3 flip(Vec3(1, 0, 0), Vec3(0, -1, 0), Vec3(0, 1, 1));
    return UvMatrix(flip * matrix * flip);
}

}  // namespace kiln::vrml
