#include "formats/scene/normals.h"

#include <gtest/gtest.h>

#include <cmath>

#include "formats/scene/transform.h"
#include "formats/scene/triangulate.h"

namespace kiln {
namespace {

// Faces look along -x, +x, -y, +y, -z and +z, two triangles each.
Mesh cube_without_normals() {
    Mesh mesh{.corners = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6},
              .face_ends = {4, 8, 12, 16, 20, 24},
              .face_materials = std::vector<std::uint32_t>(6)};
    for (int i = 0; i < 8; ++i) mesh.points.emplace_back(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
    return mesh;
}

Mesh with_normals(Mesh mesh) {
    triangulate(mesh);
    generate_normals(mesh);
    return mesh;
}

// `expected` gives a direction for a corner's point and the number of its side of the cube.
template <class Expected>
void expect_cube_normals(const Mesh& mesh, const std::vector<Vec3>& normals, Expected expected) {
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
        const Vec3 wanted = glm::normalize(expected(mesh.points[mesh.corners[corner]], static_cast<int>(corner / 6)));
        EXPECT_LT(glm::distance(normals[mesh.normals.indices[corner]], wanted), 2e-4F) << corner;
    }
}

Vec3 side_normal(Vec3 point, int side) {
    return point * Mat3(1)[side / 2];
}

TEST(Normals, AreWeightedByAngleSoDiagonalsDoNotMatter) {
    const Mesh mesh = with_normals(cube_without_normals());
    expect_cube_normals(mesh, mesh.normals.values, [](Vec3 point, int) { return point; });
    EXPECT_EQ(mesh.normals.values.size(), 8);
}

TEST(Normals, CreaseAngleAndGroupZeroMakeHardEdges) {
    Mesh creased = cube_without_normals();
    creased.crease_angle = 1.5F;
    Mesh flat = cube_without_normals();
    flat.face_smoothing.resize(6);
    for (const Mesh& mesh : {with_normals(creased), with_normals(flat)}) {
        expect_cube_normals(mesh, mesh.normals.values, side_normal);
    }
}

TEST(Normals, MasksShareBitsButNumbersMustBeEqual) {
    Mesh cube = cube_without_normals();
    cube.face_smoothing = {1, 1, 3, 3, 2, 2};
    const Mesh masked = with_normals(cube);
    expect_cube_normals(masked, masked.normals.values,
                        [](Vec3 point, int side) { return point * Vec3(side < 4, 1, side >= 2); });
    cube.smoothing = Smoothing::equal_number;
    const Mesh numbered = with_normals(cube);
    expect_cube_normals(numbered, numbered.normals.values, side_normal);
}

TEST(Normals, GivenOnesStayAndZeroOnesAreMade) {
    Mesh cube = cube_without_normals();
    cube.normals = {{Vec3(0, 1, 0), Vec3(0)}, std::vector<std::uint32_t>(24, no_index)};
    std::fill_n(cube.normals.indices.begin(), 8, 1);
    std::fill_n(cube.normals.indices.begin(), 4, 0);
    const Mesh mesh = with_normals(cube);
    expect_cube_normals(mesh, mesh.normals.values, [](Vec3 at, int side) { return side == 0 ? Vec3(0, 1, 0) : at; });
}

TEST(Normals, FramesAreSmoothWhereTheRestShapeIs) {
    Mesh cube = cube_without_normals();
    cube.crease_angle = 1;
    const Mat3 turn(to_matrix({.rotation = rotation_about({1, 2, 3}, 1)}));
    Mesh given = with_normals(cube);
    given.crease_angle = no_crease;
    for (Mesh mesh : {cube, given}) {
        for (Vec3& point : mesh.frames.emplace_back(VertexFrame{mesh.points}).points) point = turn * point;
        mesh = with_normals(mesh);
        expect_cube_normals(mesh, mesh.normals.values, side_normal);
        expect_cube_normals(mesh, mesh.frames[0].normals,
                            [&](Vec3 at, int side) { return turn * side_normal(at, side); });
    }
}

TEST(Normals, TwoSidesOfASheetFaceApart) {
    const Mesh mesh = with_normals({.points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .corners = {0, 1, 2, 0, 2, 1}});
    for (std::size_t corner = 0; corner < 6; ++corner) {
        EXPECT_EQ(mesh.normals.values[mesh.normals.indices[corner]], Vec3(0, 0, corner < 3 ? 1 : -1));
    }
}

TEST(Normals, HubOfAHugeFanIsStillSmoothed) {
    constexpr std::uint32_t spokes = 20000;
    Mesh mesh{.points = {{0, 0, 0.1F}}, .crease_angle = 1};
    for (std::uint32_t i = 0; i < spokes; ++i) {
        mesh.points.emplace_back(std::cos(i * 6.2831853 / spokes), std::sin(i * 6.2831853 / spokes), 0);
        mesh.corners.insert(mesh.corners.end(), {0, 1 + i, 1 + (i + 1) % spokes});
    }
    generate_normals(mesh);
    for (std::size_t corner = 0; corner < mesh.corners.size(); corner += 300) {
        EXPECT_GT(mesh.normals.values[mesh.normals.indices[corner]].z, 0.9999F);
    }
}

}  // namespace
}  // namespace kiln
