#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x2.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <limits>

namespace kiln {

// Matrices are column-major and act on column vectors. GLM's quaternion constructor takes w first.
using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using Quat = glm::quat;
using Mat3 = glm::mat3;
using Mat4 = glm::mat4;
// Acts on (u, v, 1).
using UvMatrix = glm::mat3x2;

// In place of an index: no parent, no mesh, no value for this corner.
inline constexpr std::uint32_t no_index = std::numeric_limits<std::uint32_t>::max();

struct Bounds {
    Vec3 min{std::numeric_limits<float>::max()};
    Vec3 max{std::numeric_limits<float>::lowest()};

    void add(Vec3 point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
    bool empty() const { return min.x > max.x; }
    Vec3 center() const { return min * 0.5F + max * 0.5F; }
};

}  // namespace kiln
