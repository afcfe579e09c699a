#include "player/renderer/orbit_camera.h"

#include <algorithm>
#include <numbers>

namespace kiln::player {
namespace {

using runtime::add_scaled;
using runtime::dot;
using runtime::Float3;

constexpr float degree = std::numbers::pi_v<float> / 180;

struct CameraAxes {
    Float3 right;
    Float3 up;
    Float3 back;
};

CameraAxes axes_of(const OrbitCamera& camera) {
    const float yaw = camera.yaw * degree;
    const float pitch = camera.pitch * degree;
    const Float3 right{std::cos(yaw), 0, -std::sin(yaw)};
    const Float3 back{std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
    return {right, runtime::cross(back, right), back};
}

float half_height(const OrbitCamera& camera) {
    return std::tan(camera.vertical_fov * degree / 2);
}

float radius_of(const pack::Box& box) {
    const float radius = distance_between(box.min, box.max) / 2;
    return radius > 0 ? radius : 1;
}

}  // namespace

Float3 center_of(const pack::Box& box) {
    return add_scaled(add_scaled({}, box.min, 0.5F), box.max, 0.5F);
}

float distance_between(const Float3& a, const Float3& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

Float3 OrbitCamera::eye() const {
    return add_scaled(target, axes_of(*this).back, distance);
}

View OrbitCamera::view(const Viewport& viewport, const pack::Box& contents) const {
    // The contents have a radius of 1 in view space, so that shaders see ordinary numbers whatever the model's units.
    const float scale = 1 / radius_of(contents);
    const CameraAxes axes = axes_of(*this);
    View result{viewport};
    std::size_t at = 0;
    for (const Float3& axis : {axes.right, axes.up, axes.back}) {
        for (const float component : axis) result.world_to_view[at++] = component * scale;
        result.world_to_view[at++] = -dot(axis, target) * scale;
    }
    result.world_to_view[11] -= distance * scale;

    constexpr float reach = 1.5F;  // turned parts and mixed clips can leave the bounds
    const float depth = -runtime::transform_point(result.world_to_view, center_of(contents))[2];
    const float far = std::max(depth, 0.0F) + 2 * reach;
    const float near = std::max(depth - reach, std::clamp(distance * scale * 0.01F, 1e-4F, 0.01F));
    result.projection[0] = 1 / (half_height(*this) * viewport.aspect());
    result.projection[5] = 1 / half_height(*this);
    result.projection[10] = (far + near) / (near - far);
    result.projection[11] = -1;
    result.projection[14] = 2 * far * near / (near - far);
    return result;
}

void OrbitCamera::frame(const pack::Box& box, std::span<const Float3> points, float aspect) {
    constexpr float margin = 1.1F;
    std::array<Float3, 8> corners{};
    for (unsigned corner = 0; corner < corners.size(); ++corner) {
        for (unsigned axis = 0; axis < 3; ++axis)
            corners[corner][axis] = (corner >> axis & 1 ? box.max : box.min)[axis];
    }
    const CameraAxes axes = axes_of(*this);
    const float slope = half_height(*this) / margin;
    target = center_of(box);
    distance = radius_of(box);
    for (const Float3& point : points.empty() ? std::span<const Float3>(corners) : points) {
        const Float3 offset = add_scaled(point, target, -1);
        const float reach = std::max(std::abs(dot(offset, axes.right)) / aspect, std::abs(dot(offset, axes.up)));
        distance = std::max(distance, dot(offset, axes.back) + reach / slope);
    }
}

void OrbitCamera::pan(float right, float up) {
    const CameraAxes axes = axes_of(*this);
    const float height = 2 * half_height(*this) * distance;
    target = add_scaled(add_scaled(target, axes.right, right * height), axes.up, up * height);
}

}  // namespace kiln::player
