// Compares with the reference implementation, from the npm package `mikktspace`.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <random>

#include "cookers/tangents/tangents.h"
#include "formats/base/files.h"
#include "formats/scene/normals.h"
#include "tests/support/lod_shapes.h"
#include "tests/support/test_files.h"

namespace kiln::test {
namespace {

// Smooth and flat pieces, with UVs that are straight, mirrored, shaken until they fold, and in places the same.
Mesh awkwardly_mapped_mesh() {
    Mesh mesh;
    std::mt19937 random(1);
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
        Mesh ball = lumpy_ball(8, seed);
        generate_normals(ball);
        const auto shake = [&] { return static_cast<float>(random() % 1000) / 4000; };
        for (Vec2& uv : ball.uv_sets[0].values) {
            if (seed / 2 == 1) uv = {uv.x + uv.y * uv.y / 2, std::abs(uv.y - 0.5F)};
            if (seed / 2 == 2) uv += Vec2{shake(), shake()};
            if (seed / 2 == 3 && glm::fract(uv.x) == 0.25F && uv.y == 0.5F) uv.x += 0.125F;
        }
        add_piece(mesh, ball, 1, Vec3(3 * seed, 0, 0));
    }
    // A cone, whose tip has many triangles.
    Mesh cone{.points = {{0, 0, 1}}, .uv_sets = {{.values = {{0, 0}}}}};
    for (std::uint32_t i = 1; i <= 40; ++i) {
        cone.points.emplace_back(std::cos(0.157 * i), std::sin(0.157 * i), 0);
        cone.uv_sets[0].values.emplace_back(std::abs(cone.points[i].x), cone.points[i].y);
        cone.corners.insert(cone.corners.end(), {0, i, i % 40 + 1});
    }
    cone.uv_sets[0].indices = cone.corners;
    cone.face_materials.resize(40);
    generate_normals(cone);
    add_piece(mesh, cone, 1, Vec3(-3, 0, 0));
    return mesh;
}

std::vector<Vec4> reference_tangents(const Mesh& mesh) {
    Bytes floats;
    const auto append_corners = [&](const auto& values, std::span<const std::uint32_t> indices) {
        for (const std::uint32_t index : indices) {
            const auto* first = reinterpret_cast<const std::uint8_t*>(&values[index]);
            floats.insert(floats.end(), first, first + sizeof(values[index]));
        }
    };
    append_corners(mesh.points, mesh.corners);
    append_corners(mesh.normals.values, mesh.normals.indices);
    append_corners(mesh.uv_sets[0].values, mesh.uv_sets[0].indices);

    const std::string path = fmt::format("{}kiln-tangents-{}", testing::TempDir(), getpid());
    write_file(path, floats);
    const std::string script = case_path("../cookers/tangents/reference_tangents.js");
    EXPECT_EQ(std::system(fmt::format("node '{0}' '{1}' '{1}'", script, path).c_str()), 0);
    const Blob answer = read_file(path);
    std::vector<Vec4> tangents(answer.size() / sizeof(Vec4));
    std::memcpy(static_cast<void*>(tangents.data()), answer.bytes().data(), tangents.size() * sizeof(Vec4));
    std::remove(path.c_str());
    return tangents;
}

TEST(Tangents, AgreeWithMikkTSpace) {
    if (access(case_path("../node_modules/mikktspace").c_str(), F_OK) != 0) GTEST_SKIP() << "run `npm ci` in tests/";
    const Mesh mesh = awkwardly_mapped_mesh();
    std::map<std::array<std::uint32_t, 3>, std::uint32_t> numbers;
    std::vector<std::uint32_t> corners;
    std::vector<std::uint32_t> wedge_points;
    std::vector<Vec3> normals;
    std::vector<Vec2> uvs;
    for (std::size_t i = 0; i < mesh.corners.size(); ++i) {
        const std::array key{mesh.corners[i], mesh.normals.indices[i], mesh.uv_sets[0].indices[i]};
        const auto [entry, is_new] = numbers.try_emplace(key, static_cast<std::uint32_t>(numbers.size()));
        corners.push_back(entry->second);
        if (!is_new) continue;
        wedge_points.push_back(key[0]);
        normals.push_back(mesh.normals.values[key[1]]);
        uvs.push_back(mesh.uv_sets[0].values[key[2]]);
    }
    const Tangents ours = make_tangents({mesh.points, wedge_points, normals, uvs}, corners);
    const std::vector<Vec4> reference = reference_tangents(mesh);
    ASSERT_EQ(reference.size(), corners.size());

    std::size_t different = 0;
    std::size_t placeholders = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec4 tangent = ours.values[corners[i]];
        // The reference takes v to run up the image, so its signs are the opposite of glTF's.
        const bool same =
            glm::dot(Vec3(tangent), Vec3(reference[i])) >= std::cos(glm::radians(1.0)) && tangent.w == -reference[i].w;
        // Where no triangle has an area in UV space, the reference answers +x whatever the normal.
        const bool placeholder = reference[i] == Vec4(1, 0, 0, -1);
        placeholders += placeholder ? 1 : 0;
        different += same || placeholder ? 0 : 1;
    }
    RecordProperty("different", fmt::format("{} of {}", different, corners.size()));
    EXPECT_LE(different, corners.size() / 1000);
    EXPECT_LE(placeholders, 36U);  // two triangles on each face of the last ball
    EXPECT_GT(ours.split_from.size(), 100U);
}

}  // namespace
}  // namespace kiln::test
