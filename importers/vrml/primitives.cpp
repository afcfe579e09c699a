#include <array>
#include <cmath>
#include <numbers>

#include "formats/base/portable_math.h"
#include "formats/scene/mesh_editing.h"
#include "formats/scene/scene.h"
#include "formats/scene/transform.h"
#include "importers/vrml/geometry.h"

namespace kiln::vrml {
namespace {

constexpr int round_segments = 24;
constexpr int sphere_bands = round_segments / 2;

struct PrimitiveCorner {
    Vec3 point;
    Vec3 normal;
    Vec2 uv;
};

void add_primitive_face(Mesh& mesh, std::uint32_t part, std::span<const PrimitiveCorner> corners) {
    for (const PrimitiveCorner& corner : corners) {
        mesh.corners.push_back(append(mesh.points, corner.point));
        mesh.normals.indices.push_back(append(mesh.normals.values, corner.normal));
        mesh.uv_sets[0].indices.push_back(append(mesh.uv_sets[0].values, flip_v(corner.uv)));
    }
    mesh.face_ends.push_back(static_cast<std::uint32_t>(mesh.corners.size()));
    mesh.face_materials.push_back(part);
}

// The sine and cosine after `step` of a circle's segments. They are exact on the axes, so poles and seams close.
Vec2 circle_at(double step) {
    const double angle = 2 * std::numbers::pi * std::fmod(step, round_segments) / round_segments;
    const auto snapped = [](double value) { return std::abs(value) < 1e-9 ? 0 : static_cast<float>(value); };
    return {snapped(portable::sin(angle)), snapped(portable::cos(angle))};
}

// Anticlockwise from -Z, seen from above.
Vec3 around_y(double step) {
    const Vec2 turn = circle_at(step);
    return {-turn.x, 0, -turn.y};
}

void add_box(Mesh& mesh, Vec3 size) {
    const Vec3 x(1, 0, 0);
    const Vec3 y(0, 1, 0);
    const Vec3 z(0, 0, 1);
    const std::array<std::pair<Vec3, Vec3>, 6> right_and_up = {{{x, y}, {-x, y}, {z, y}, {-z, y}, {x, -z}, {x, z}}};
    for (std::uint32_t part = 0; part < right_and_up.size(); ++part) {
        const Vec3 right = right_and_up[part].first;
        const Vec3 up = right_and_up[part].second;
        const Vec3 normal = glm::cross(right, up);
        const auto corner = [&](float u, float v) {
            return PrimitiveCorner{(normal * 0.5F + right * (u - 0.5F) + up * (v - 0.5F)) * size, normal, {u, v}};
        };
        add_primitive_face(mesh, part, std::array{corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)});
    }
}

// One circle of a surface of revolution. `slope` is its normal, outwards and upwards.
struct Ring {
    float radius;
    float y;
    Vec2 slope;
    float v;
};

void add_band(Mesh& mesh, const Ring& low, const Ring& high) {
    const auto corner = [](const Ring& ring, double step) {
        const Vec3 out = around_y(step);
        return PrimitiveCorner{out * ring.radius + Vec3(0, ring.y, 0),
                               unit_or(out * ring.slope.x + Vec3(0, ring.slope.y, 0), out),
                               {step / round_segments, ring.v}};
    };
    for (int step = 0; step < round_segments; ++step) {
        const double middle = step + 0.5;
        if (low.radius == 0) {
            add_primitive_face(mesh, 0, std::array{corner(low, middle), corner(high, step + 1), corner(high, step)});
        } else if (high.radius == 0) {
            add_primitive_face(mesh, 0, std::array{corner(low, step), corner(low, step + 1), corner(high, middle)});
        } else {
            add_primitive_face(
                mesh, 0,
                std::array{corner(low, step), corner(low, step + 1), corner(high, step + 1), corner(high, step)});
        }
    }
}

// `facing` is 1 for up and -1 for down.
void add_disc(Mesh& mesh, std::uint32_t part, float radius, float y, float facing) {
    std::array<PrimitiveCorner, round_segments> corners{};
    for (std::size_t step = 0; step < corners.size(); ++step) {
        const Vec3 out = around_y(static_cast<double>(facing > 0 ? step : corners.size() - step));
        corners[step] = {out * radius + Vec3(0, y, 0), {0, facing, 0}, Vec2(out.x, -facing * out.z) * 0.5F + 0.5F};
    }
    add_primitive_face(mesh, part, corners);
}

void add_sphere(Mesh& mesh, float radius) {
    const auto ring = [&](int band) {
        const Vec2 turn = circle_at(band);
        return Ring{radius * turn.x, -radius * turn.y, {turn.x, -turn.y}, static_cast<float>(band) / sphere_bands};
    };
    for (int band = 0; band < sphere_bands; ++band) add_band(mesh, ring(band), ring(band + 1));
}

// VRML 1.0 lists the parts in a mask, and VRML 97 has a flag for each.
bool has_part(const Element& primitive, std::string_view word, std::string_view flag) {
    if (!primitive.find("parts")) return primitive.flag(flag, true);
    return primitive.says("parts", word) || primitive.says("parts", "ALL");
}

void add_cylinder(Mesh& mesh, const Element& cylinder) {
    const float radius = std::abs(cylinder.real("radius", 1));
    const float top = std::abs(cylinder.real("height", 2)) / 2;
    if (has_part(cylinder, "SIDES", "side")) add_band(mesh, {radius, -top, {1, 0}, 0}, {radius, top, {1, 0}, 1});
    if (has_part(cylinder, "TOP", "top")) add_disc(mesh, 1, radius, top, 1);
    if (has_part(cylinder, "BOTTOM", "bottom")) add_disc(mesh, 2, radius, -top, -1);
}

void add_cone(Mesh& mesh, const Element& cone) {
    const float radius = std::abs(cone.real("bottomRadius", 1));
    const float top = std::abs(cone.real("height", 2)) / 2;
    const Vec2 slope(2 * top, radius);
    if (has_part(cone, "SIDES", "side")) add_band(mesh, {radius, -top, slope, 0}, {0, top, slope, 1});
    if (has_part(cone, "BOTTOM", "bottom")) add_disc(mesh, 1, radius, -top, -1);
}

}  // namespace

Mesh make_primitive(const Element& primitive) {
    Mesh mesh;
    mesh.uv_sets.resize(1);
    if (primitive.type == Type::box) {
        const Vec3 vrml1_size(primitive.real("width", 2), primitive.real("height", 2), primitive.real("depth", 2));
        add_box(mesh, glm::abs(primitive.vec3("size", vrml1_size)));
    } else if (primitive.type == Type::sphere) {
        add_sphere(mesh, std::abs(primitive.real("radius", 1)));
    } else if (primitive.type == Type::cylinder) {
        add_cylinder(mesh, primitive);
    } else {
        add_cone(mesh, primitive);
    }
    weld_points(mesh);
    return mesh;
}

std::uint64_t primitive_triangles(Type type) {
    switch (type) {
        case Type::box: return 12;
        case Type::sphere: return 2 * round_segments * (sphere_bands - 1);
        case Type::cylinder: return 4 * round_segments - 4;
        default: return 2 * round_segments - 2;
    }
}

}  // namespace kiln::vrml
