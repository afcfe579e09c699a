#include "cookers/tangents/tangents.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "tests/support/lod_shapes.h"

namespace kiln::test {
namespace {

// A wedge for each point, all facing +z.
struct Sheet {
    Tangents solve() {
        std::vector<std::uint32_t> wedge_points(points.size());
        std::iota(wedge_points.begin(), wedge_points.end(), 0);
        return make_tangents({points, wedge_points, std::vector<Vec3>(points.size(), Vec3(0, 0, 1)), uvs}, corners);
    }

    std::vector<Vec3> points;
    std::vector<Vec2> uvs;
    std::vector<std::uint32_t> corners;
};

TEST(Tangents, MirroredUvsSplitWithTheBitangentUpTheImageOnBothSides) {
    // The image stands upright on the right half, and is mirrored about x = 0 on the left.
    Sheet sheet{.points = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}},
                .uvs = {{0, 1}, {0, 0}, {1, 1}, {1, 1}},
                .corners = {0, 2, 1, 0, 1, 3}};
    const Tangents tangents = sheet.solve();
    EXPECT_EQ(tangents.split_from, (std::vector<std::uint32_t>{0, 1}));
    for (std::size_t corner = 0; corner < 6; ++corner) {
        EXPECT_EQ(tangents.values.at(sheet.corners[corner]), corner < 3 ? Vec4(1, 0, 0, 1) : Vec4(-1, 0, 0, -1));
    }
}

TEST(Tangents, EqualWedgesAreSmoothedTogether) {
    // Two triangles with no wedge in common, whose directions of u are 45 degrees apart.
    Sheet sheet{.points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {0, 1, 0}, {-1, 0, 0}},
                .uvs = {{0, 0}, {1, 0}, {0, -1}, {0, 0}, {0, -1}, {-1, -1}},
                .corners = {0, 1, 2, 3, 4, 5}};
    const Tangents tangents = sheet.solve();
    EXPECT_EQ(tangents.values[0], tangents.values[3]);
    EXPECT_NEAR(std::atan2(tangents.values[0].y, tangents.values[0].x), std::atan(1) / 2, 1e-3);
}

TEST(Tangents, AreAlwaysUnitVectorsInTheSurface) {
    for (std::uint32_t seed = 0; seed < 100; ++seed) {
        const Mesh soup = triangle_soup(seed);
        Sheet sheet{.points = soup.points, .corners = soup.corners};
        for (std::size_t i = 0; i < sheet.points.size(); ++i) {
            sheet.points[i] *= std::array{1.0F, 1e-40F, 1e37F}[seed % 3];
            sheet.uvs.push_back(soup.uv_sets[0].values[i * seed % 3] * std::array{1.0F, 0.0F, 1e-42F, 1e38F}[seed % 4]);
        }
        const Tangents tangents = sheet.solve();
        ASSERT_EQ(tangents.values.size(), sheet.points.size() + tangents.split_from.size());
        for (const Vec4& tangent : tangents.values) {
            ASSERT_NEAR(glm::length(Vec2(tangent)), 1, 1e-5) << seed;
            ASSERT_EQ(std::abs(tangent.w), 1);
        }
    }
}

}  // namespace
}  // namespace kiln::test
