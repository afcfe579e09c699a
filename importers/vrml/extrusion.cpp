#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "formats/scene/scene.h"
#include "formats/scene/transform.h"
#include "importers/vrml/geometry.h"

namespace kiln::vrml {
namespace {

constexpr std::array<float, 6> default_spine = {0, 0, 0, 0, 1, 0};
constexpr std::array<float, 10> default_section = {1, 1, 1, -1, -1, -1, -1, 1, 1, 1};

// The shortest rotation from +Y to a unit direction.
Mat3 frame_along(Vec3 direction) {
    const Quat half_way(1 + direction.y, glm::cross(Vec3(0, 1, 0), direction));
    return glm::mat3_cast(glm::length(half_way) > 1e-6F ? unit_rotation(half_way) : Quat(0, 0, 0, 1));
}

// A frame for each point of a spine in which no two neighbours coincide.
std::vector<Mat3> frames_of(const std::vector<Vec3>& spine) {
    constexpr float least_bend = 1e-5F;  // a smaller sine is rounding in points that are in line
    const std::size_t count = spine.size();
    const bool closed = count > 2 && spine.front() == spine.back();
    std::vector<Vec3> ys(count);
    std::vector<Vec3> zs(count);
    for (std::size_t i = 0; i < count; ++i) {
        const Vec3 previous = spine[i > 0 ? i - 1 : closed ? count - 2 : i];
        const Vec3 next = spine[i + 1 < count ? i + 1 : closed ? 1 : i];
        ys[i] = unit_or(next - previous, unit_or(spine[i] - previous, Vec3(0, 1, 0)));
        const Vec3 bend = glm::cross(unit_or(next - spine[i], Vec3(0)), unit_or(previous - spine[i], Vec3(0)));
        zs[i] = glm::length(bend) > least_bend ? unit_or(bend, Vec3(0)) : Vec3(0);
    }
    const auto first_bend = std::ranges::find_if(zs, [](Vec3 z) { return z != Vec3(0); });
    if (first_bend == zs.end()) return std::vector<Mat3>(count, frame_along(ys[0]));

    std::vector<Mat3> frames;
    Vec3 z = *first_bend;
    for (std::size_t i = 0; i < count; ++i) {
        if (zs[i] != Vec3(0)) z = glm::dot(zs[i], z) < 0 ? -zs[i] : zs[i];
        const Vec3 x = unit_or(glm::cross(ys[i], z), Vec3(1, 0, 0));
        frames.emplace_back(x, ys[i], glm::cross(x, ys[i]));
    }
    return frames;
}

// Repeated points share a frame: that is how a lathed shape makes a flat step.
std::vector<Mat3> spine_frames(const std::vector<Vec3>& spine) {
    std::vector<Vec3> distinct = spine;
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    const std::vector<Mat3> distinct_frames = frames_of(distinct);
    std::vector<Mat3> frames;
    for (std::size_t i = 0, at = 0; i < spine.size(); ++i) {
        if (i > 0 && spine[i] != spine[i - 1]) ++at;
        frames.push_back(distinct_frames[at]);
    }
    return frames;
}

// For each point, the share of the line's length that lies before it.
template <class Point>
std::vector<float> length_shares(const std::vector<Point>& line) {
    std::vector<float> shares(line.size());
    for (std::size_t i = 1; i < line.size(); ++i) shares[i] = shares[i - 1] + glm::distance(line[i - 1], line[i]);
    const float total = shares.back();
    for (float& share : shares) share = total > 0 ? share / total : 0;
    return shares;
}

void add_rings(Mesh& mesh, const Element& extrusion, const std::vector<Vec3>& spine, const std::vector<Vec2>& section) {
    const std::span<const float> scales = extrusion.reals("scale");
    const std::span<const float> turns = extrusion.reals("orientation");
    const std::vector<Mat3> frames = spine_frames(spine);
    const std::vector<float> us = length_shares(section);
    const std::vector<float> vs = length_shares(spine);
    for (std::size_t i = 0; i < spine.size(); ++i) {
        const Vec2 scale = scales.empty() ? Vec2(1) : vec2_at(scales, std::min(i, scales.size() / 2 - 1));
        const Mat3 turn =
            turns.empty() ? Mat3(1) : glm::mat3_cast(rotation_at(turns, std::min(i, turns.size() / 4 - 1)));
        const Mat3 frame = frames[i] * turn;
        for (std::size_t j = 0; j < section.size(); ++j) {
            mesh.points.push_back(spine[i] + frame * Vec3(section[j].x * scale.x, 0, section[j].y * scale.y));
            if (!std::isfinite(glm::length(mesh.points.back()))) {
                fail(extrusion.place.locate(), "bad-number", "this extrusion has a point too far away to use");
            }
            mesh.uv_sets[0].values.push_back(flip_v({us[j], vs[i]}));
        }
    }
}

// A cap shows the part of the texture that the section covers when its longer side runs from 0 to 1.
void add_cap(Mesh& mesh, const std::vector<Vec2>& section, std::size_t first_point, bool reversed) {
    const std::size_t count = section.size() - (section.front() == section.back() ? 1 : 0);
    if (count < 3) return;
    Bounds bounds;
    for (const Vec2 point : section) bounds.add(Vec3(point, 0));
    const float side = std::max(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t j = reversed ? count - 1 - i : i;
        const Vec2 uv = side > 0 ? (section[j] - Vec2(bounds.min)) / side : Vec2(0);
        mesh.corners.push_back(static_cast<std::uint32_t>(first_point + j));
        mesh.uv_sets[0].indices.push_back(append(mesh.uv_sets[0].values, flip_v(uv)));
    }
    mesh.face_ends.push_back(static_cast<std::uint32_t>(mesh.corners.size()));
}

}  // namespace

std::uint64_t extrusion_triangles(const Element& extrusion) {
    const std::uint64_t rings = extrusion.reals("spine", default_spine).size() / 3;
    const std::uint64_t ring_points = extrusion.reals("crossSection", default_section).size() / 2;
    return 2 * rings * ring_points;
}

Mesh make_extrusion(const Element& extrusion) {
    const std::span<const float> spine_numbers = extrusion.reals("spine", default_spine);
    const std::span<const float> section_numbers = extrusion.reals("crossSection", default_section);
    if (spine_numbers.size() / 3 < 2 || section_numbers.size() / 2 < 2) return {};
    std::vector<Vec3> spine(spine_numbers.size() / 3);
    std::vector<Vec2> section(section_numbers.size() / 2);
    for (std::size_t i = 0; i < spine.size(); ++i) spine[i] = vec3_at(spine_numbers, i);
    for (std::size_t i = 0; i < section.size(); ++i) section[i] = vec2_at(section_numbers, i);

    Mesh mesh;
    mesh.uv_sets.resize(1);
    add_rings(mesh, extrusion, spine, section);
    const auto width = static_cast<std::uint32_t>(section.size());
    const auto last_ring = static_cast<std::uint32_t>(mesh.points.size() - width);
    for (std::uint32_t point = 0; point < last_ring; ++point) {
        if ((point + 1) % width == 0) continue;
        mesh.corners.insert(mesh.corners.end(), {point, point + 1, point + width + 1, point + width});
        mesh.face_ends.push_back(static_cast<std::uint32_t>(mesh.corners.size()));
    }
    mesh.uv_sets[0].indices = mesh.corners;
    if (extrusion.flag("beginCap", true)) add_cap(mesh, section, 0, true);
    if (extrusion.flag("endCap", true)) add_cap(mesh, section, last_ring, false);
    return mesh;
}

}  // namespace kiln::vrml
