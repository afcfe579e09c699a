#pragma once

#include "cookers/lod/work_mesh.h"

namespace kiln::lod {

// Triangles that share a corner at the origin, arranged for measuring the distance from a point to four at a time.
class FanDistance {
public:
    struct Nearest {
        std::uint32_t triangle = 0;
        float distance_squared = 0;
    };

    void clear() { size_ = 0; }
    // Adds the triangle (0, a, b).
    void add(const Vec3& a, const Vec3& b) {
        Four& four = fours_[size_ / 4];
        const std::uint32_t lane = size_++ % 4;
        if (lane == 0) {
            four.a = Lanes3::all(a);  // spare lanes repeat the first, which wins ties
            four.b = Lanes3::all(b);
        } else {
            four.a.set(lane, a);
            four.b.set(lane, b);
        }
    }
    // Call it between adding triangles and measuring.
    void prepare() {
        for (std::uint32_t i = 0; 4 * i < size_; ++i) fours_[i].prepare();
    }

    // With no triangles, the distance is to the origin.
    Nearest nearest(const Vec3& point) const {
        Nearest best{0, glm::dot(point, point)};
        const Lanes3 at = Lanes3::all(point);
        for (std::uint32_t first = 0; first < size_; first += 4) {
            const Lanes distances = fours_[first / 4].distances_squared(at);
            for (std::uint32_t lane = 0; lane < 4; ++lane) {
                const bool nearer = distances[lane] < best.distance_squared;
                best.triangle = nearer ? first + lane : best.triangle;
                best.distance_squared = nearer ? distances[lane] : best.distance_squared;
            }
        }
        return best;
    }

    float distance_squared(std::uint32_t triangle, const Vec3& point) const {
        return fours_[triangle / 4].distances_squared(Lanes3::all(point))[triangle % 4];
    }

    float area(std::uint32_t triangle) const { return glm::length(fours_[triangle / 4].normal.get(triangle % 4)) / 2; }

    // The weights of the origin, a and b at about the spot of the triangle that is nearest to `point`.
    Vec3 weights(std::uint32_t triangle, const Vec3& point) const {
        const Four& four = fours_[triangle / 4];
        const float a = glm::dot(four.a_gradient.get(triangle % 4), point);
        const float b = glm::dot(four.b_gradient.get(triangle % 4), point);
        const Vec3 weights = glm::max(Vec3(1 - a - b, a, b), 0.0F);
        return weights / (weights.x + weights.y + weights.z);
    }

private:
    // Each lane rounds as a float does, so results are the same on every CPU.
    using Lanes = float __attribute__((vector_size(16)));

    struct Lanes3 {
        Lanes x, y, z;

        static Lanes3 all(const Vec3& v) { return {Lanes{} + v.x, Lanes{} + v.y, Lanes{} + v.z}; }
        Vec3 get(std::uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
        void set(std::uint32_t lane, const Vec3& v) {
            x[lane] = v.x;
            y[lane] = v.y;
            z[lane] = v.z;
        }
        Lanes3 operator-(const Lanes3& v) const { return {x - v.x, y - v.y, z - v.z}; }
        Lanes3 operator*(const Lanes& s) const { return {x * s, y * s, z * s}; }
        Lanes dot(const Lanes3& v) const { return x * v.x + y * v.y + z * v.z; }
        Lanes3 cross(const Lanes3& v) const { return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x}; }
    };

    static Lanes least(Lanes a, Lanes b) { return a < b ? a : b; }
    static Lanes greatest(Lanes a, Lanes b) { return a > b ? a : b; }
    static Lanes inverse_or_zero(Lanes value) {
        return value > 1e-30F ? 1 / greatest(value, Lanes{} + 1e-30F) : Lanes{};
    }

    static Lanes to_segment_squared(const Lanes3& point, const Lanes3& segment, Lanes inverse_length_squared) {
        const Lanes along = least(greatest(point.dot(segment) * inverse_length_squared, Lanes{}), Lanes{} + 1);
        const Lanes3 gap = point - segment * along;
        return gap.dot(gap);
    }

    struct Four {
        Lanes3 a, b, normal, a_gradient, b_gradient;
        Lanes inverse_normal, inverse_a, inverse_b, inverse_rim;  // of squared lengths

        void prepare() {
            normal = a.cross(b);
            inverse_normal = inverse_or_zero(normal.dot(normal));
            a_gradient = b.cross(normal) * inverse_normal;
            b_gradient = normal.cross(a) * inverse_normal;
            inverse_a = inverse_or_zero(a.dot(a));
            inverse_b = inverse_or_zero(b.dot(b));
            inverse_rim = inverse_or_zero((b - a).dot(b - a));
        }

        Lanes distances_squared(const Lanes3& point) const {
            const Lanes s = point.dot(a_gradient);
            const Lanes t = point.dot(b_gradient);
            const Lanes height = point.dot(normal);
            const Lanes to_edges =
                least(least(to_segment_squared(point, a, inverse_a), to_segment_squared(point, b, inverse_b)),
                      to_segment_squared(point - a, b - a, inverse_rim));
            return least(least(s, t), 1 - s - t) > 0 ? height * height * inverse_normal : to_edges;
        }
    };

    std::uint32_t size_ = 0;
    std::array<Four, max_fan / 4> fours_;
};

}  // namespace kiln::lod
