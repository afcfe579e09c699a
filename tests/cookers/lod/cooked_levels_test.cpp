// Levels of detail as a game meets them: through the model cooker, the pack and the runtime.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <random>
#include <utility>

#include "player/runtime/progressive_mesh.h"
#include "player/runtime/sampling.h"
#include "tests/support/lod_shapes.h"

namespace kiln::test {
namespace {

enum class Motion : std::uint8_t { none, skinned, frames };

// A ball in mid-motion. The seed also picks among the options that change how levels are stored.
std::unique_ptr<DrawnLevels> cook_ball(std::uint32_t seed, Motion motion, bool progressive = false) {
    Scene scene = one_mesh_scene(lumpy_ball(6, seed));
    ModelOptions options;
    options.lod = {.count = 4, .progressive = progressive};
    options.mesh.topology = seed % 3 == 1 ? MeshTopology::strip : MeshTopology::list;
    options.mesh.tangents = seed % 3 == 2 ? TangentUse::always : TangentUse::never;
    if (motion == Motion::skinned) {
        add_bending_spine(scene, seed % 2 == 0 ? 5 : 40);
        options.mesh.palette_size = progressive ? 36 : 16;
    } else if (motion == Motion::frames) {
        Mesh& mesh = scene.meshes[0];
        mesh.frames = {{mesh.points}, {mesh.points}};
        for (Vec3& point : mesh.frames[1].points) point.x += point.y * point.y;
        scene.clips.push_back(
            {.name = "sway", .frame_count = 2, .frame_rate = 1, .mesh_tracks = {{0, {{0, 1}, {0, 1}}}}});
    }
    auto cooked = std::make_unique<DrawnLevels>(std::move(scene), options);
    if (motion != Motion::none)
        runtime::apply_clip(cooked->model, cooked->model.animation.clips[0], 0.7F, cooked->pose);
    return cooked;
}

TEST(CookedLevels, AClosedMeshStaysClosedThroughEveryMorph) {
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        const auto ball = cook_ball(seed, static_cast<Motion>(seed / 4));
        const std::span<const pack::Level> levels = ball->model.levels;
        ASSERT_EQ(levels.size(), 4U);
        for (std::uint32_t level = 0; level + 1 < levels.size(); ++level) {
            const std::vector<LevelTriangle> next = ball->triangles({level + 1});
            const std::vector<LevelTriangle> midway = ball->triangles({level, 0.375F});
            EXPECT_EQ(next.size(), levels[level + 1].triangles);
            EXPECT_NEAR(levels[level + 1].triangles, levels[level].triangles / 2.0, 2);
            EXPECT_GE(levels[level + 1].error, levels[level].error);
            EXPECT_GT(levels[level + 1].distance, levels[level].distance);
            EXPECT_TRUE(open_edges(next).empty());
            EXPECT_TRUE(open_edges(midway).empty());
            EXPECT_NE(visible_triangles(midway), visible_triangles(ball->triangles({level})));
            EXPECT_EQ(visible_triangles(ball->triangles({level, 1})), visible_triangles(next));
        }
    }
}

TEST(CookedLevels, EachMaterialKeepsItsOutline) {
    for (std::uint32_t seed = 0; seed < 4; ++seed) {
        const auto ball = cook_ball(seed, Motion::none);
        const auto outline = [&](std::uint32_t level, std::uint32_t material) {
            std::vector<LevelTriangle> triangles = ball->triangles({level});
            std::erase_if(triangles, [&](const LevelTriangle& triangle) { return triangle.material != material; });
            std::vector<Facet> lines;
            for (const auto& [from, to] : open_edges(triangles)) lines.push_back({from, to, to});
            return lines;
        };
        for (std::uint32_t material = 0; material < 3; ++material) {
            const std::vector<Facet> full = outline(0, material);
            for (std::uint32_t level = 1; level < ball->model.levels.size(); ++level) {
                const std::vector<Facet> coarse = outline(level, material);
                ASSERT_GE(coarse.size(), 3U);
                const MeasuredSurface full_lines(full, 0);
                const MeasuredSurface coarse_lines(coarse, 0);
                for (const Facet& line : coarse) EXPECT_EQ(full_lines.distance_to(line[0]), 0);
                for (const Facet& line : full)
                    EXPECT_LE(coarse_lines.distance_to(line[0]), 1.5 * ball->model.levels[level].error);
            }
        }
    }
}

// Opening a pack checks that every index, joint and morph target is in range.
TEST(CookedLevels, BrokenMeshesGiveSoundPacks) {
    for (std::uint32_t seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        Scene scene = one_mesh_scene(triangle_soup(seed));
        if (seed % 2 == 0) add_bending_spine(scene, 3);
        ModelOptions options;
        options.lod = {.count = 5, .progressive = true};
        const DrawnLevels soup(std::move(scene), options);
        EXPECT_NO_THROW(pack::open_progressive(soup.reader, soup.reader.assets()[0], soup.model));
        for (std::uint32_t level = 1; level < soup.model.levels.size(); ++level) {
            EXPECT_LT(soup.model.levels[level].triangles, soup.model.levels[level - 1].triangles);
            EXPECT_GE(soup.model.levels[level].error, soup.model.levels[level - 1].error);
            EXPECT_EQ(visible_triangles(soup.triangles({level - 1, 1})), visible_triangles(soup.triangles({level})));
        }
    }
}

runtime::ProgressiveMesh progressive_of(const DrawnLevels& cooked) {
    return {cooked.model, pack::open_progressive(cooked.reader, cooked.reader.assets()[0], cooked.model)};
}

std::vector<LevelTriangle> triangles_now(const DrawnLevels& cooked, const runtime::ProgressiveMesh& mesh) {
    std::vector<LevelTriangle> all;
    for (const pack::ProgressiveDraw& draw : mesh.draws()) {
        const std::vector<LevelTriangle> more = cooked.triangles(
            cooked.model.meshes[draw.mesh], cooked.model.draws[draw.draw], pack::slice(mesh.indices(), draw.indices));
        all.insert(all.end(), more.begin(), more.end());
    }
    return all;
}

TEST(ProgressiveMesh, PassesThroughEveryLevelAndAnyCountInBothDirections) {
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(seed);
        const auto ball = cook_ball(seed, static_cast<Motion>(seed / 2), true);
        runtime::ProgressiveMesh mesh = progressive_of(*ball);
        for (const std::uint32_t level : {3U, 1U, 2U, 0U}) {
            mesh.set_triangle_count(ball->model.levels[level].triangles);
            EXPECT_EQ(visible_triangles(triangles_now(*ball, mesh)), visible_triangles(ball->triangles({level})));
            EXPECT_EQ(mesh.error(), ball->model.levels[level].error);
        }
        std::mt19937 random(seed);
        for (int i = 0; i < 5; ++i) {
            const std::uint64_t wanted = 40 + random() % 390;
            mesh.set_triangle_count(wanted);
            const std::vector<LevelTriangle> triangles = triangles_now(*ball, mesh);
            EXPECT_EQ(mesh.triangle_count(), wanted / 2 * 2);
            EXPECT_EQ(triangles.size(), mesh.triangle_count());
            EXPECT_TRUE(open_edges(triangles).empty());
        }
        mesh.set_error(0.1F);
        EXPECT_LE(mesh.error(), 0.1F);
        ASSERT_TRUE(mesh.collapse());
        EXPECT_GT(mesh.error(), 0.1F);
    }
}

TEST(ProgressiveMesh, ASplitUndoesACollapseAndChangesAreReported) {
    const auto ball = cook_ball(0, Motion::none, true);
    runtime::ProgressiveMesh mesh = progressive_of(*ball);
    std::vector<std::uint32_t> uploaded(mesh.indices().begin(), mesh.indices().end());
    const auto upload = [&] {
        const pack::Range changes = mesh.take_changes();
        std::ranges::copy(pack::slice(mesh.indices(), changes), uploaded.begin() + changes.first);
        return uploaded;
    };
    std::vector<std::vector<std::uint32_t>> states{uploaded};
    while (mesh.collapse()) states.push_back(upload());
    EXPECT_TRUE(std::ranges::equal(uploaded, mesh.indices()));
    EXPECT_LT(mesh.triangle_count(), 40U);
    while (mesh.split()) ASSERT_EQ(upload(), states[mesh.collapses_done()]);
    EXPECT_EQ(mesh.triangle_count(), ball->model.levels[0].triangles);
}

TEST(ProgressiveMesh, CountsEachInstance) {
    Scene scene = one_mesh_scene(lumpy_ball(4, 0));
    scene.nodes.push_back(scene.nodes[0]);
    scene.nodes[1].transform[3].x = 5;
    ModelOptions options;
    options.lod = {.count = 1, .progressive = true};
    const DrawnLevels pair(std::move(scene), options);
    runtime::ProgressiveMesh mesh = progressive_of(pair);
    EXPECT_EQ(mesh.triangle_count(), 384U);
    mesh.set_triangle_count(200);
    EXPECT_EQ(triangles_now(pair, mesh).size(), 200U);
}

TEST(ProgressiveMesh, DamagedRecordsAreRefusedOrStayInRange) {
    const auto ball = cook_ball(2, Motion::skinned, true);
    const pack::AssetEntry& asset = ball->reader.assets()[0];
    std::mt19937 random(1);
    int refused = 0;
    for (const pack::ChunkKind kind : {pack::progressive_indices_chunk, pack::progressive_draws_chunk,
                                       pack::collapses_chunk, pack::index_edits_chunk, pack::removals_chunk}) {
        const pack::ChunkEntry& chunk = *ball->reader.find_chunk(asset, kind);
        for (int i = 0; i < 30; ++i) {
            std::uint8_t& byte = ball->bytes[chunk.offset + random() % chunk.size];
            const std::uint8_t original =
                std::exchange(byte, static_cast<std::uint8_t>(random() % (i % 2 == 0 ? 3 : 256)));
            try {
                runtime::ProgressiveMesh mesh = progressive_of(*ball);
                mesh.set_triangle_count(0);
                for (const pack::ProgressiveDraw& draw : mesh.draws())
                    ASSERT_TRUE(pack::fits(draw.indices, mesh.indices().size()));
                ASSERT_LT(std::ranges::max(mesh.indices()), ball->model.meshes[0].info.vertex_count);
            } catch (const pack::FormatError&) {
                ++refused;
            }
            byte = original;
        }
    }
    EXPECT_GT(refused, 50);
}

}  // namespace
}  // namespace kiln::test
