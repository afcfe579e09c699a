#include "cookers/lod/simplify.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "formats/base/parallel.h"
#include "formats/scene/normals.h"
#include "tests/support/lod_shapes.h"

namespace kiln::test {
namespace {

// A mesh as the simplifier takes it, with a group for each material.
struct Wedges {
    explicit Wedges(Mesh mesh) : points(mesh.points) {
        generate_normals(mesh);
        std::map<std::array<std::uint32_t, 4>, std::uint32_t> numbers;
        for (std::size_t i = 0; i < mesh.corners.size(); ++i) {
            const std::array key{mesh.corners[i], mesh.face_materials[i / 3], mesh.normals.indices[i],
                                 mesh.uv_sets[0].indices[i]};
            const auto [entry, is_new] = numbers.try_emplace(key, static_cast<std::uint32_t>(numbers.size()));
            corners.push_back(entry->second);
            if (!is_new) continue;
            wedge_points.push_back(key[0]);
            groups.push_back(key[1]);
            normals.push_back(mesh.normals.values[key[2]]);
            uvs.push_back(mesh.uv_sets[0].values[key[3]]);
        }
    }

    LodChain simplified(const LodOptions& options) const {
        return simplify({points, poses, wedge_points, groups, normals, {}, uvs, {}, colors, corners, copies, {}},
                        options);
    }
    // The level of about that many triangles.
    LodLevel reduced_to(std::uint32_t triangles) const {
        return simplified({.triangles = {triangles}}).coarser_levels.at(0);
    }
    Vec3 position(std::uint32_t wedge) const { return points[wedge_points[wedge]]; }
    Vec3 normal_of(std::span<const std::uint32_t> list, std::size_t triangle) const {
        const Vec3 first = position(list[3 * triangle]);
        return glm::cross(position(list[3 * triangle + 1]) - first, position(list[3 * triangle + 2]) - first);
    }
    std::vector<LevelTriangle> triangles(std::span<const std::uint32_t> list) const {
        std::vector<LevelTriangle> result;
        for (std::size_t i = 0; i < list.size(); i += 3) {
            result.push_back({{position(list[i]), position(list[i + 1]), position(list[i + 2])}, groups[list[i]]});
        }
        return result;
    }
    // The share of a level's corners whose position passes the test.
    template <class Test>
    double share_of_corners(const LodLevel& level, Test test) const {
        const auto count =
            std::ranges::count_if(level.corners, [&](std::uint32_t wedge) { return test(position(wedge)); });
        return static_cast<double>(count) / static_cast<double>(level.corners.size());
    }

    std::vector<Vec3> points;
    std::vector<std::vector<Vec3>> poses;
    std::vector<std::uint32_t> wedge_points;
    std::vector<std::uint32_t> groups;
    std::vector<Vec3> normals;
    std::vector<Vec2> uvs;
    std::vector<Vec4> colors;
    std::vector<std::uint32_t> corners;
    std::vector<std::uint32_t> copies;
};

float level_ground(float, float) {
    return 0;
}

float hills(float x, float y) {
    return 0.1F * std::sin(7 * x) * std::cos(5 * y) + 0.02F * std::sin(23 * x + 11 * y);
}

// Morphs a level to its end, and expects the next level's triangles and nothing else with three points.
void expect_morph_ends_at(const Wedges& mesh, const LodChain& chain, std::span<const std::uint32_t> finer,
                          std::size_t number) {
    std::map<std::uint32_t, std::uint32_t> destinations;
    std::vector<std::uint32_t> morphed;
    for (const std::uint32_t wedge : finer) {
        ASSERT_GE(chain.last_levels[wedge], number);
        const MorphTarget target = chain.last_levels[wedge] == number ? chain.morph_targets[wedge] : MorphTarget{wedge};
        ASSERT_TRUE(target.position_only || mesh.groups[target.wedge] == mesh.groups[wedge]);
        ASSERT_GE(chain.last_levels[target.wedge], number + (target.position_only ? 0 : 1));
        const std::uint32_t point = mesh.wedge_points[target.wedge];
        ASSERT_EQ(destinations.try_emplace(mesh.wedge_points[wedge], point).first->second, point) << "a seam opens";
        morphed.push_back(target.wedge);
    }
    std::vector<std::uint32_t> left;
    for (std::size_t i = 0; i < morphed.size(); i += 3) {
        const std::set points{mesh.wedge_points[morphed[i]], mesh.wedge_points[morphed[i + 1]],
                              mesh.wedge_points[morphed[i + 2]]};
        if (points.size() == 3) left.insert(left.end(), {morphed[i], morphed[i + 1], morphed[i + 2]});
    }
    EXPECT_EQ(left, chain.coarser_levels[number].corners);
}

void expect_sound_chain(const Wedges& mesh, const LodChain& chain) {
    const LodLevel full{.corners = mesh.corners};
    for (std::size_t number = 0; number < chain.coarser_levels.size(); ++number) {
        const LodLevel& finer = number == 0 ? full : chain.coarser_levels[number - 1];
        const LodLevel& level = chain.coarser_levels[number];
        ASSERT_FALSE(level.corners.empty());
        ASSERT_LT(level.corners.size(), finer.corners.size());
        ASSERT_EQ(level.corners.size(), 3 * level.sources.size());
        EXPECT_TRUE(std::isfinite(level.error) && level.error >= finer.error);
        EXPECT_TRUE(std::isfinite(level.distance) && level.distance >= finer.distance);
        for (std::size_t i = 0; i < level.corners.size(); ++i) {
            ASSERT_EQ(mesh.groups.at(level.corners[i]),
                      mesh.groups[mesh.corners.at(std::size_t{3} * level.sources[i / 3])]);
        }
        expect_morph_ends_at(mesh, chain, finer.corners, number);
    }
}

TEST(Simplify, KeepsItsContractOnAnyTriangles) {
    std::size_t levels = 0;
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        SCOPED_TRACE(seed);
        Wedges soup(triangle_soup(seed));
        for (Vec3& point : soup.points) point *= std::array{1.0F, 1e-30F, 1e30F}[seed % 3];
        if (seed % 4 == 0) soup.poses = {{soup.points.rbegin(), soup.points.rend()}};
        const LodChain chain = soup.simplified({.count = 8, .ratio = 0.7, .lock_border = seed % 7 == 0});
        expect_sound_chain(soup, chain);
        levels += chain.coarser_levels.size();
    }
    EXPECT_GT(levels, 300U);
}

TEST(Simplify, KeepsABallManifoldFacingOutAndNearItsVolume) {
    for (std::uint32_t seed = 0; seed < 4; ++seed) {
        const Wedges ball(lumpy_ball(12, seed));
        const auto volume = [&](std::span<const std::uint32_t> list) {
            double sum = 0;
            for (std::size_t i = 0; i < list.size() / 3; ++i) {
                const double share = glm::dot(ball.normal_of(list, i), ball.position(list[3 * i]));
                EXPECT_GT(share, 0) << "a triangle faces inwards";
                sum += share;
            }
            return sum;
        };
        const LodChain chain = ball.simplified({.count = 6});
        expect_sound_chain(ball, chain);
        ASSERT_EQ(chain.coarser_levels.size(), 5U);
        for (const LodLevel& level : chain.coarser_levels) {
            std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
            for (std::size_t i = 0; i < level.corners.size(); ++i) {
                edges.emplace(ball.wedge_points[level.corners[i]],
                              ball.wedge_points[level.corners[i / 3 * 3 + (i + 1) % 3]]);
            }
            EXPECT_EQ(edges.size(), level.corners.size());
            EXPECT_TRUE(open_edges(ball.triangles(level.corners)).empty());
            // The best polyhedron of n triangles inside a sphere lacks about 12 / n of its volume.
            EXPECT_GT(volume(level.corners) / volume(ball.corners),
                      1 - 15.0 / static_cast<double>(level.sources.size()));
        }
    }
}

TEST(Simplify, TakesATiledCubeToTwelveTrianglesWithItsNormalsAndUvs) {
    const Wedges cube(tiled_cube(8));
    const LodLevel level = cube.reduced_to(12);
    ASSERT_EQ(level.sources.size(), 12U);
    EXPECT_LT(level.error, 1e-4);
    for (std::size_t i = 0; i < level.corners.size(); ++i) {
        const std::uint32_t wedge = level.corners[i];
        EXPECT_EQ(glm::abs(cube.position(wedge)), Vec3(1));
        EXPECT_EQ(cube.normals[wedge], glm::normalize(cube.normal_of(level.corners, i / 3)));
    }
}

TEST(Simplify, NeverMixesUvIslandsWhileItHasAChoice) {
    for (std::uint32_t seed = 0; seed < 4; ++seed) {
        const Wedges ball(lumpy_ball(12, seed));
        for (const LodLevel& level : ball.simplified({.count = 5}).coarser_levels) {
            const auto island = [&](std::uint32_t wedge) { return std::floor(ball.uvs[wedge].x / 2); };
            for (std::size_t i = 0; i < level.corners.size(); ++i) {
                ASSERT_EQ(island(level.corners[i]), island(ball.corners[std::size_t{3} * level.sources[i / 3]]));
            }
        }
    }
}

TEST(Simplify, KeepsTerrainUprightAndWithinItsBorder) {
    const Wedges terrain(height_field(32, hills));
    for (const LodLevel& level : terrain.simplified({.count = 6}).coarser_levels) {
        double covered = 0;
        for (std::size_t i = 0; i < level.sources.size(); ++i) {
            const Vec3 normal = terrain.normal_of(level.corners, i);
            EXPECT_GE(normal.z, 0);
            EXPECT_GT(glm::dot(normal, terrain.normal_of(terrain.corners, level.sources[i])), 0);
            covered += normal.z / 2;
        }
        EXPECT_NEAR(covered, 1, 1e-3);
    }
}

TEST(Simplify, LockedBordersKeepEveryEdge) {
    const Wedges terrain(height_field(16, hills));
    const LodChain chain = terrain.simplified({.count = 4, .lock_border = true});
    ASSERT_EQ(chain.coarser_levels.size(), 3U);
    for (const LodLevel& level : chain.coarser_levels) {
        EXPECT_EQ(open_edges(terrain.triangles(level.corners)), open_edges(terrain.triangles(terrain.corners)));
    }
    EXPECT_LT(open_edges(terrain.triangles(terrain.reduced_to(64).corners)).size(), 64U);
}

TEST(Simplify, StatesAnErrorNearTheMeasuredOne) {
    const Wedges terrain(height_field(32, hills));
    const MeasuredSurface full(facets_of(terrain.triangles(terrain.corners)), 1500);
    for (const LodLevel& level : terrain.simplified({.count = 4, .ratio = 0.25}).coarser_levels) {
        const double measured = full.distance_to({facets_of(terrain.triangles(level.corners)), 1500}).largest;
        EXPECT_GT(level.error, measured / 1.5);
        EXPECT_LT(level.error, measured * 3);
    }
}

TEST(Simplify, SpendsTrianglesWhereColorsUvsOrPosesNeedThem) {
    const Wedges plain(height_field(32, level_ground));
    const auto share_in_middle = [](const Wedges& sheet) {
        return sheet.share_of_corners(sheet.reduced_to(40),
                                      [](Vec3 point) { return std::abs(point.x - 0.5F) < 0.13F; });
    };
    const auto ramp = [](float x) { return glm::smoothstep(0.4F, 0.6F, x); };
    EXPECT_LT(share_in_middle(plain), 0.5);

    Wedges painted = plain;
    for (const Vec2& uv : plain.uvs) painted.colors.emplace_back(ramp(uv.x), 0, 0, 1);
    EXPECT_GT(share_in_middle(painted), 0.7);

    Wedges warped = plain;
    for (Vec2& uv : warped.uvs) uv.x += ramp(uv.x);
    EXPECT_GT(share_in_middle(warped), 0.7);

    Wedges elbow = plain;
    elbow.poses = {plain.points, plain.points};
    for (Vec3& point : elbow.poses[1]) point.z = ramp(point.x) / 4;
    EXPECT_GT(share_in_middle(elbow), 0.7);
}

TEST(Simplify, ThinsOutManySmallPiecesSmallestFirst) {
    Mesh mesh;
    for (int i = 0; i < 400; ++i) add_piece(mesh, tiled_cube(1), i % 20 == 0 ? 0.4F : 0.02F, Vec3(i % 20, i / 20, 0));
    const Wedges pile(mesh);
    const LodChain chain = pile.simplified({.triangles = {2400, 240}});
    expect_sound_chain(pile, chain);
    const LodLevel& last = chain.coarser_levels.at(1);
    EXPECT_EQ(last.sources.size(), 240U);
    EXPECT_EQ(pile.share_of_corners(last, [](Vec3 point) { return std::abs(point.z) == 0.4F; }), 1);
}

TEST(Simplify, ReducesAMeshWhoseEveryTriangleHasItsOwnUvs) {
    Mesh mesh = lumpy_ball(8, 1);
    mesh.uv_sets[0] = {};
    for (std::uint32_t corner = 0; corner < mesh.corners.size(); ++corner) {
        mesh.uv_sets[0].values.emplace_back(corner, corner % 3);
        mesh.uv_sets[0].indices.push_back(corner);
    }
    const Wedges ball(mesh);
    const LodLevel level = ball.reduced_to(96);
    EXPECT_EQ(level.sources.size(), 96U);
    EXPECT_TRUE(open_edges(ball.triangles(level.corners)).empty());
}

TEST(Simplify, CutsLevelsByErrorAndCountsCopies) {
    Wedges ball(lumpy_ball(10, 2));
    const LodChain by_error = ball.simplified({.errors = {0.02, 0.1}});
    ASSERT_EQ(by_error.coarser_levels.size(), 2U);
    for (const auto& [level, limit] :
         {std::pair{by_error.coarser_levels[0], 0.02}, {by_error.coarser_levels[1], 0.1}}) {
        EXPECT_LE(level.error, limit);
        EXPECT_GT(ball.reduced_to(static_cast<std::uint32_t>(level.sources.size()) - 1).error, limit);
    }
    ball.copies = {3, 3, 3};
    EXPECT_EQ(ball.reduced_to(600).sources.size(), 200U);
}

TEST(Simplify, DerivesTheDistancesThatAreNotGiven) {
    const Wedges terrain(height_field(16, hills));
    const std::vector<LodLevel> levels =
        terrain.simplified({.count = 3, .distances = {2}, .pixel_error = 4}).coarser_levels;
    EXPECT_EQ(levels.at(0).distance, 2);
    const double nearest = levels.at(1).distance - 0.72;  // less the radius
    EXPECT_NEAR(levels[1].error / nearest * 540 / std::tan(0.5236), 4, 0.05);
}

TEST(Simplify, GivesTheSameLevelsOnAnyNumberOfThreads) {
    const Wedges terrain(height_field(135, hills));  // more than one region
    set_thread_count(1);
    const LodLevel alone = terrain.reduced_to(20000);
    set_thread_count(4);
    const LodLevel together = terrain.reduced_to(20000);
    set_thread_count(0);
    EXPECT_EQ(alone.corners, together.corners);
    EXPECT_EQ(alone.error, together.error);
}

TEST(Simplify, ReducesAHugeFanAndAMeshWithNoSize) {
    constexpr std::uint32_t blades = 20000;
    std::vector<Vec3> points{{0, 0, 1}};
    std::vector<std::uint32_t> wedge_points{0};
    std::vector<std::uint32_t> corners;
    for (std::uint32_t i = 1; i <= blades; ++i) {
        points.emplace_back(std::cos(6.2831853 * i / blades), std::sin(6.2831853 * i / blades), 0);
        wedge_points.push_back(i);
        corners.insert(corners.end(), {0, i, i % blades + 1});
    }
    const LodChain cone =
        simplify({.points = points, .wedge_points = wedge_points, .corners = corners}, {.triangles = {100}});
    EXPECT_EQ(cone.coarser_levels.at(0).sources.size(), 100U);
    EXPECT_LT(cone.coarser_levels[0].error, 0.005);

    Wedges dot(height_field(20, level_ground));
    std::ranges::fill(dot.points, Vec3(3));
    EXPECT_LE(dot.reduced_to(50).sources.size(), 50U);
}

}  // namespace
}  // namespace kiln::test
