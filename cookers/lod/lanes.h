#pragma once

#include <cmath>

#include "formats/scene/vectors.h"

// Four floats at a time, in the vector types of GCC and Clang. Each lane rounds as a lone float does, so results are
// the same on every CPU.
namespace kiln::lod {

using Lanes = float __attribute__((vector_size(16)));
// What comparing Lanes gives: all bits set where true.
using IntLanes = std::int32_t __attribute__((vector_size(16)));

inline Lanes all_lanes(float value) {
    return Lanes{value, value, value, value};
}
inline Lanes least(Lanes a, Lanes b) {
    return a < b ? a : b;
}
inline Lanes greatest(Lanes a, Lanes b) {
    return a > b ? a : b;
}
inline Lanes square_roots(Lanes v) {
    return Lanes{std::sqrt(v[0]), std::sqrt(v[1]), std::sqrt(v[2]), std::sqrt(v[3])};
}
inline float sum_of(Lanes v) {
    return (v[0] + v[2]) + (v[1] + v[3]);
}
inline bool any_of(IntLanes v) {
    return ((v[0] | v[2]) | (v[1] | v[3])) != 0;
}

struct Lanes3 {
    Lanes x, y, z;

    static Lanes3 all(const Vec3& v) { return {all_lanes(v.x), all_lanes(v.y), all_lanes(v.z)}; }
    static Lanes3 of(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
        return {Lanes{a.x, b.x, c.x, d.x}, Lanes{a.y, b.y, c.y, d.y}, Lanes{a.z, b.z, c.z, d.z}};
    }
    // Items `first` to `first + 3` of `count`, from item(index), with `spare` past the end.
    template <class Item>
    static Lanes3 load(std::uint32_t first, std::uint32_t count, const Vec3& spare, Item item) {
        return of(item(first), first + 1 < count ? item(first + 1) : spare, first + 2 < count ? item(first + 2) : spare,
                  first + 3 < count ? item(first + 3) : spare);
    }

    Vec3 lane(std::uint32_t index) const { return {x[index], y[index], z[index]}; }
    Vec3 sum() const { return {sum_of(x), sum_of(y), sum_of(z)}; }
    Lanes3 rotated() const { return {y, z, x}; }
    Lanes3 operator+(const Lanes3& v) const { return {x + v.x, y + v.y, z + v.z}; }
    Lanes3 operator-(const Lanes3& v) const { return {x - v.x, y - v.y, z - v.z}; }
    Lanes3 operator*(const Lanes3& v) const { return {x * v.x, y * v.y, z * v.z}; }
    Lanes3 operator*(Lanes s) const { return {x * s, y * s, z * s}; }
    Lanes dot(const Lanes3& v) const { return x * v.x + y * v.y + z * v.z; }
    Lanes squared() const { return dot(*this); }
    Lanes3 cross(const Lanes3& v) const { return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x}; }
};

}  // namespace kiln::lod
