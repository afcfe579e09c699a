#include <gtest/gtest.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "cookers/mesh/vertex_fields.h"
#include "formats/base/hash.h"
#include "formats/base/parallel.h"
#include "formats/scene/mesh_editing.h"
#include "formats/scene/transform.h"
#include "formats/scene/triangulate.h"
#include "tests/cookers/model/drawn_model.h"
#include "tests/cookers/model/made_scenes.h"
#include "tests/support/importing.h"

namespace kiln::test {
namespace {

using pack::ComponentType;
using pack::Semantic;

// The scene's own triangles, evaluated directly. A corner that has no normal gets a zero one.
std::vector<DrawnTriangle> source_triangles(Scene scene, const ScenePose& pose) {
    for (Mesh& mesh : scene.meshes) triangulate(mesh);
    std::vector<DrawnTriangle> triangles;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].mesh == no_index) continue;
        const Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
        const std::vector<Vec3> points = posed_points(scene, pose, node);
        for (std::size_t face = 0; face < mesh.face_count(); ++face) {
            DrawnTriangle triangle{scene.materials[mesh.face_materials[face]].name};
            for (std::size_t i = 0; i < 3; ++i) {
                const auto at = [&](const auto& attribute) {
                    return attribute.values[attribute.indices[3 * face + i]];
                };
                DrawnCorner& corner = triangle.corners[i];
                corner = {.position = points[mesh.corners[3 * face + i]],
                          .uv0 = at(mesh.uv_sets[0]),
                          .uv1 = at(mesh.uv_sets[1])};
                if (!mesh.colors.empty()) corner.color = at(mesh.colors);
                if (mesh.normals.empty()) continue;
                corner.normal = glm::normalize(glm::transpose(glm::inverse(Mat3(pose.world[node]))) * at(mesh.normals));
            }
            const std::set<std::uint32_t> distinct(&mesh.corners[3 * face], &mesh.corners[3 * face] + 3);
            if (mesh.weights.empty() && mirrors(pose.world[node])) std::swap(triangle.corners[1], triangle.corners[2]);
            if (distinct.size() == 3) triangles.push_back(triangle);
        }
    }
    return triangles;
}

struct Allowance {
    float position = 0;
    float uv = 0;
    float normal = 0.01F;
};

Allowance reported_by(const DrawnModel& model) {
    constexpr float float_rounding = 3e-5F;
    const pack::ModelInfo& info = model.view().info;
    return {info.position_error + float_rounding, info.uv_error + 1e-7F, 0.1F * info.normal_error + 1e-4F};
}

// Turns the triangle to start at its lowest label, and returns its labels.
std::array<long, 4> label_of(DrawnTriangle& triangle) {
    std::ranges::rotate(triangle.corners,
                        std::ranges::min_element(triangle.corners, {}, [](auto& c) { return c.uv1.x; }));
    const auto& [a, b, c] = triangle.corners;
    return {std::lround(a.uv1.y), std::lround(a.uv1.x), std::lround(b.uv1.x), std::lround(c.uv1.x)};
}

bool corner_matches(const DrawnCorner& drawn, const DrawnCorner& source, Allowance allowed) {
    return glm::distance(drawn.position, source.position) <= allowed.position &&
           glm::distance(drawn.uv0, source.uv0) <= allowed.uv &&
           glm::distance(drawn.color, source.color) <= 1.0F / 255 &&
           (source.normal == Vec3(0) || glm::distance(drawn.normal, source.normal) <= allowed.normal);
}

// One for one, with the same material and winding.
testing::AssertionResult same_triangles(std::vector<DrawnTriangle> drawn, std::vector<DrawnTriangle> source,
                                        Allowance allowed) {
    if (drawn.size() != source.size() || source.empty()) {
        return testing::AssertionFailure() << drawn.size() << " triangles, not " << source.size();
    }
    std::multimap<std::array<long, 4>, const DrawnTriangle*> unmatched;
    for (DrawnTriangle& triangle : source) unmatched.emplace(label_of(triangle), &triangle);
    for (DrawnTriangle& triangle : drawn) {
        const auto [first, last] = unmatched.equal_range(label_of(triangle));
        const auto match = std::find_if(first, last, [&](const auto& entry) {
            return entry.second->material == triangle.material &&
                   std::ranges::equal(triangle.corners, entry.second->corners,
                                      [&](auto& a, auto& b) { return corner_matches(a, b, allowed); });
        });
        if (match == last) {
            return testing::AssertionFailure()
                   << (first == last ? "a triangle is not in the source" : "a triangle is out of place");
        }
        unmatched.erase(match);
    }
    return testing::AssertionSuccess();
}

void expect_faithful(const Scene& unlabelled, const ModelOptions& options, bool compress = false) {
    const Scene scene = labelled(unlabelled);
    const DrawnModel model(scene, options, compress);
    const std::vector<DrawnTriangle> at_rest = source_triangles(scene, rest_pose(scene));
    EXPECT_TRUE(same_triangles(model.triangles(model.rest()), at_rest, reported_by(model)));
    EXPECT_EQ(model.view().levels[0].triangles, at_rest.size());
    for (const Clip& clip : scene.clips) {
        const ScenePose pose = pose_at(scene, clip, 0.4F);
        Allowance allowed = reported_by(model);
        allowed.position *= 4;  // turning under an uneven scale stretches what was measured at rest
        EXPECT_TRUE(same_triangles(model.triangles(pose), source_triangles(scene, pose), allowed));
    }
}

ModelOptions options_by_seed(unsigned seed) {
    ModelOptions options = one_level();
    MeshOptions& mesh = options.mesh;
    if (seed % 3 != 0) mesh.topology = MeshTopology::strip;
    if (seed % 3 == 2) mesh.strip_join = StripJoin::degenerate;
    if (seed % 4 == 1) mesh.streams = VertexStreams::positions_apart;
    if (seed % 4 == 2) mesh.tangents = TangentUse::always;
    if (seed % 5 == 1) mesh.numbers = VertexNumbers::floats;
    if (seed % 5 == 2) mesh.position_bits = mesh.uv_bits = mesh.normal_bits = 8;
    if (seed % 5 == 4) mesh.index_width = IndexWidth::bits32;
    mesh.part_palette = seed % 2 == 1;
    mesh.gles2 = seed % 7 == 6;
    options.lod.count = seed % 4 == 3 ? 3 : 1;
    return options;
}

TEST(CookModel, RigidScenesKeepTheirTrianglesUnderEveryOption) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        SCOPED_TRACE(seed);
        expect_faithful(rigid_scene(seed), options_by_seed(seed), seed % 2 == 0);
    }
}

TEST(CookModel, SkinningThroughPalettesMatchesTheSource) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        SCOPED_TRACE(seed);
        ModelOptions options = options_by_seed(seed);
        options.mesh.max_influences = seed % 2 == 0 ? 4 : 8;
        options.mesh.palette_size = seed < 6 ? 12 : 64;
        const Scene scene = skinned_scene(seed, 24, options.mesh.max_influences);
        expect_faithful(scene, options);
        const DrawnModel model(scene, options);
        EXPECT_EQ(model.view().info.influence_error, 0);
        for (const pack::Draw& draw : model.view().draws) EXPECT_LE(draw.palette.count, options.mesh.palette_size);
    }
}

TEST(CookModel, VertexFramesMatchTheSource) {
    for (unsigned seed = 0; seed < 4; ++seed) expect_faithful(framed_scene(seed), options_by_seed(seed), true);
}

TEST(CookModel, PointsWithoutWeightsFollowTheirNode) {
    Scene scene = skinned_scene(1, 4, 2);
    scene.nodes.push_back({.transform = to_matrix({{0, 9, 0}}), .mesh = 0, .skin = 0});
    for (Influence& influence : std::span(scene.meshes[0].weights.influences).first(20)) influence.weight = 0;
    expect_faithful(scene, one_level());
}

TEST(CookModel, PartThatIsFlatAtRestCanStillGrow) {
    Scene scene = scene_showing(quad_torus(6, 4));
    scene.nodes[0].transform = to_matrix({.scale = Vec3(0)});
    scene.clips.push_back({.node_tracks = {{.scale = {{0}, {Vec3(1)}}}}});
    scene = labelled(scene);
    const ScenePose grown = pose_at(scene, scene.clips[0], 0);
    EXPECT_TRUE(same_triangles(DrawnModel(scene, {}).triangles(grown), source_triangles(scene, grown), {1e-3F, 1e-4F}));
}

TEST(CookModel, BinsByInfluenceCount) {
    const DrawnModel model(skinned_scene(3, 8, 4), one_level());
    std::set<std::uint32_t> bins;
    for (const pack::Draw& draw : model.draws()) bins.insert(draw.influences);
    EXPECT_EQ(bins, (std::set<std::uint32_t>{1, 4}));
}

TEST(CookModel, ReportsHowFarDroppedInfluencesMoveAPoint) {
    const Scene scene = labelled(skinned_scene(5, 12, 7));
    const DrawnModel model(scene, one_level());
    float largest = 0;
    for (const float seconds : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
        const ScenePose pose = pose_at(scene, scene.clips[0], seconds);
        const std::vector<Vec3> exact = posed_points(scene, pose, 0);
        for (const DrawnTriangle& triangle : model.triangles(pose)) {
            for (const DrawnCorner& corner : triangle.corners) {
                const Vec3 point = exact[static_cast<std::size_t>(std::lround(corner.uv1.x))];
                largest = std::max(largest, glm::distance(corner.position, point));
            }
        }
    }
    EXPECT_GT(largest, 0.01F);
    EXPECT_NEAR(model.view().info.influence_error, largest, 3e-4F);
    EXPECT_TRUE(model.diagnostics().has("influences-dropped"));
}

TEST(CookModel, RefusesAPaletteThatCannotHoldOneTriangle) {
    ModelOptions options;
    options.mesh.palette_size = 2;
    EXPECT_EQ(error_of([&] { DrawnModel(skinned_scene(0, 16, 4), options); }).code, "palette-too-small");
}

TEST(CookModel, TurnsAndScalesEverySpaceOfAZUpScene) {
    const Mat4 change = to_matrix({.rotation = rotation_about({1, 0, 0}, -std::numbers::pi / 2), .scale = Vec3(2)});
    for (Scene scene : {rigid_scene(1), skinned_scene(1, 6, 3), framed_scene(1)}) {
        scene = labelled(scene);
        scene.up = UpAxis::z;
        ModelOptions options = one_level();
        options.scale = 2;
        options.flip_v = true;
        const DrawnModel model(scene, options);
        std::vector<DrawnTriangle> expected = source_triangles(scene, rest_pose(scene));
        Bounds bounds;
        for (DrawnTriangle& triangle : expected) {
            for (DrawnCorner& corner : triangle.corners) {
                corner.position = transform_point(change, corner.position);
                corner.normal = Mat3(change) * corner.normal / 2.0F;
                corner.uv0.y = 1 - corner.uv0.y;
                corner.uv1.y = 1 - corner.uv1.y;
                bounds.add(corner.position);
            }
        }
        EXPECT_TRUE(same_triangles(model.triangles(model.rest()), expected, reported_by(model)));
        for (std::uint8_t axis = 0; axis < 3; ++axis) {
            EXPECT_NEAR(model.view().info.bounds.min[axis], bounds.min[axis], 1e-4F);
            EXPECT_NEAR(model.view().info.bounds.max[axis], bounds.max[axis], 1e-4F);
        }
    }
}

TEST(CookModel, ZUpLeavesNoRootRotationAndKeepsCamerasAimed) {
    Scene scene = scene_showing(quad_torus(4, 3));
    scene.up = UpAxis::z;
    scene.nodes[0].light = append(scene.lights, {.range = 5});
    scene.nodes.push_back({.transform = to_matrix({{0, 0, 7}}), .camera = append(scene.cameras, {})});
    const DrawnModel model(scene, one_level());
    const ScenePose rest = model.rest();
    EXPECT_EQ(rest.world[0], Mat4(1));
    // Both faced the source's -Z, which is down.
    for (const std::uint32_t node : {model.view().cameras[0].node, model.view().lights[0].node}) {
        EXPECT_EQ(Vec3(rest.world[node] * Vec4(0, 0, -1, 0)), Vec3(0, -1, 0));
    }
    EXPECT_EQ(Vec3(rest.world[model.view().cameras[0].node][3]), Vec3(0, 7, 0));
}

TEST(CookModel, BoundsLeaveOutHiddenSurfacesUnlessAllAre) {
    Scene scene = scene_showing(quad_torus(4, 4));
    scene.meshes.push_back(scene.meshes[0]);
    std::ranges::fill(scene.meshes[1].face_materials, 1);
    scene.nodes.push_back({.transform = to_matrix({{100, 0, 0}}), .mesh = 1});
    scene.materials[1].hidden = true;
    EXPECT_LT(DrawnModel(scene, one_level()).view().info.bounds.max[0], 5);
    scene.materials[0].hidden = true;
    EXPECT_GT(DrawnModel(scene, one_level()).view().info.bounds.max[0], 100);
}

TEST(CookModel, AcceptsModelsWithNoTriangles) {
    Scene skeleton = skinned_scene(0, 5, 1);
    skeleton.nodes[0].mesh = no_index;
    Scene collapsed = scene_showing(quad_torus(4, 3));
    std::ranges::fill(collapsed.meshes[0].points, Vec3(1));
    for (const Scene& scene : {Scene(), skeleton, collapsed}) {
        const DrawnModel model(scene, {});
        EXPECT_EQ(model.view().nodes.size(), scene.nodes.size());
        EXPECT_EQ(model.view().levels[0].triangles, 0);
        EXPECT_TRUE(model.view().meshes.empty());
    }
}

TEST(CookModel, ExtremeSizesGiveAModelOrAnError) {
    for (const float size : {1e-42F, 1e-25F, 1e17F}) {
        Scene scene = scene_showing(quad_torus(12, 6));
        for (Vec3& point : scene.meshes[0].points) point *= size;
        ModelOptions options;
        options.mesh.tangents = TangentUse::always;
        EXPECT_EQ(DrawnModel(scene, options).view().levels[0].triangles, 144);
        scene.nodes[0].transform = to_matrix({.scale = Vec3(1e17F)});
        if (size > 1) {
            EXPECT_EQ(error_of([&] { DrawnModel(scene, options); }).code, "model-too-large");
        }
    }
}

TEST(CookModel, EqualCornersBecomeOneVertex) {
    Mesh mesh = quad_torus(8, 5);
    mesh.normals = {std::vector(mesh.corners.size(), Vec3(0, 0, 2))};
    const std::vector<Vec3> shared = std::exchange(mesh.points, {});
    for (std::uint32_t& point : mesh.corners) {
        point = append(mesh.points, shared[point]);
        mesh.normals.indices.push_back(point);
    }
    EXPECT_EQ(DrawnModel(scene_showing(mesh), one_level()).view().meshes[0].info.vertex_count, 9 * 6);
}

TEST(CookModel, RebuildsNormalsByCreaseAngle) {
    Mesh mesh = quad_torus(8, 4);
    mesh.uv_sets.clear();
    mesh.normals = {{Vec3(0, 1, 0)}, std::vector<std::uint32_t>(mesh.corners.size())};
    ModelOptions options = one_level();
    options.mesh.crease_degrees = 170;
    EXPECT_EQ(DrawnModel(scene_showing(mesh), options).view().meshes[0].info.vertex_count, 32);
    options.mesh.crease_degrees = 0;
    const DrawnModel faceted(scene_showing(mesh), options);
    for (const auto& [material, corners] : faceted.triangles(faceted.rest())) {
        const Vec3 facing =
            glm::cross(corners[1].position - corners[0].position, corners[2].position - corners[0].position);
        EXPECT_GT(glm::dot(glm::normalize(facing), corners[0].normal), 0.9999F);
    }
}

TEST(CookModel, MakesTangentsWhereAMaterialNeedsThem) {
    Scene scene = scene_showing(quad_torus(24, 12));
    ModelOptions options = one_level();
    EXPECT_FALSE(DrawnModel(scene, options).view().meshes[0].find(Semantic::tangent));
    scene.materials[0].slots.push_back(
        {.role = TextureRole::height, .image = {.op = ImageOp::file, .name = "bump.png"}});
    const DrawnModel model(scene, options);
    for (const auto& [material, corners] : model.triangles(model.rest())) {
        for (const DrawnCorner& corner : corners) {
            // u runs round the ring, and v, which is down the image, runs up its outside.
            const Vec3 round_the_ring = glm::normalize(glm::cross(Vec3(0, 1, 0), corner.position));
            EXPECT_GT(glm::dot(Vec3(corner.tangent), round_the_ring), 0.95F);
            EXPECT_EQ(corner.tangent.w, -1);
        }
    }
    options.mesh.tangents = TangentUse::never;
    EXPECT_FALSE(DrawnModel(scene, options).view().meshes[0].find(Semantic::tangent));
}

TEST(CookModel, PaletteDrawsAllPartsOfAMaterialAtOnce) {
    const Scene scene = rigid_scene(2);
    ModelOptions options = one_level();
    EXPECT_GT(DrawnModel(scene, options).draws().size(), 3);
    options.mesh.part_palette = true;
    EXPECT_EQ(DrawnModel(scene, options).draws().size(), 3);
    options.mesh.palette_size = 3;
    expect_faithful(scene, options);
}

TEST(CookModel, PivotsComeFromTheSourceOrTheCenter) {
    Scene scene = scene_showing(
        {.points = {{2, 0, 0}, {4, 0, 0}, {2, 6, 0}, {99, 0, 0}}, .corners = {0, 1, 2}, .face_materials = {0}});
    scene.nodes[0].pivot = {1, 1, 1};
    ModelOptions options = one_level();
    EXPECT_EQ(DrawnModel(scene, options).view().nodes[0].pivot, (pack::Float3{1, 1, 1}));
    options.pivots = PivotSource::center;
    EXPECT_EQ(DrawnModel(scene, options).view().nodes[0].pivot, (pack::Float3{3, 3, 0}));
}

TEST(CookModel, StoresExactlyTheChosenLayout) {
    ModelOptions options = one_level();
    options.mesh.fields = *parse_vertex_fields("uv, color,position:float,normal:xyz");
    options.mesh.normal_bits = 8;
    const DrawnModel model(scene_showing(quad_torus(6, 4)), options);
    using Row = std::tuple<Semantic, ComponentType, int, std::uint32_t, std::uint32_t>;
    std::vector<Row> rows;
    for (const pack::VertexAttribute& each : model.view().meshes[0].attributes) {
        rows.emplace_back(each.semantic, each.type, each.components, each.offset, each.stride);
    }
    EXPECT_EQ(rows, (std::vector<Row>{{Semantic::uv0, ComponentType::u16, 2, 0, 24},
                                      {Semantic::color, ComponentType::u8, 4, 4, 24},
                                      {Semantic::position, ComponentType::f32, 3, 8, 24},
                                      {Semantic::normal, ComponentType::i8, 3, 20, 24}}));
    EXPECT_EQ(to_string(options.mesh.fields), "uv0,color,position:float,normal:xyz");
    for (const char* bad : {"", "normal", "position,position", "position:xyz", "position,size", "position:half"}) {
        EXPECT_FALSE(parse_vertex_fields(bad)) << bad;
    }
}

TEST(CookModel, ReportedErrorsAreTheRealOnes) {
    const Scene scene = labelled(scene_showing(quad_torus(16, 8)));
    ModelOptions options = one_level();
    options.mesh.position_bits = options.mesh.uv_bits = 7;
    const DrawnModel model(scene, options);
    const auto matches = [&](float position_share, float uv_share) {
        const pack::ModelInfo& info = model.view().info;
        return same_triangles(model.triangles(model.rest()), source_triangles(scene, rest_pose(scene)),
                              {info.position_error * position_share, info.uv_error * uv_share});
    };
    EXPECT_TRUE(matches(1.001F, 1.001F));
    EXPECT_FALSE(matches(0.999F, 1.001F));
    EXPECT_FALSE(matches(1.001F, 0.9F));
}

TEST(CookModel, TilingUvsStayAccurate) {
    for (const float repeats : {1.0F, 7.5F, 300.0F}) {
        Mesh mesh = quad_torus(11, 7);
        for (Vec2& uv : mesh.uv_sets[0].values) uv = uv * repeats - 40.0F;
        ModelOptions options = one_level();
        EXPECT_LT(DrawnModel(scene_showing(mesh), options).view().info.uv_error, 1.0F / 8192);
        options.mesh.uv_bits = 10;
        EXPECT_LT(DrawnModel(scene_showing(mesh), options).view().info.uv_error, 1.0F / 1024);
    }
}

TEST(CookModel, SmallPartOfAWideSceneKeepsItsShape) {
    Scene scene = scene_showing(quad_torus(9, 5));
    scene.meshes.push_back(scene.meshes[0]);
    scene.nodes.push_back({.transform = to_matrix({{20000, 0, 0}}), .mesh = 1});
    EXPECT_EQ(DrawnModel(scene, one_level()).view().info.position_error, 0);
    scene.nodes[0].transform = to_matrix({{20010, 0, 0}});
    const DrawnModel together(scene, one_level());
    EXPECT_EQ(together.view().meshes[0].find(Semantic::position)->type, ComponentType::u16);
    EXPECT_LT(together.view().info.position_error, 3e-4F);
}

TEST(CookModel, PartFarFromTheOriginKeepsItsShape) {
    const Scene at_origin = labelled(scene_showing(quad_torus(9, 5)));
    Scene far = at_origin;
    far.nodes[0].transform = to_matrix({{3e7F, 0, 0}});
    const ScenePose brought_back = rest_pose(at_origin);
    EXPECT_TRUE(same_triangles(DrawnModel(far, one_level()).triangles(brought_back),
                               source_triangles(at_origin, brought_back), {2e-4F, 1e-4F}));
}

TEST(CookModel, HugeFanKeepsItsTriangles) {
    constexpr std::uint32_t spokes = 3000;
    Mesh mesh{.points = {{0, 0, 0}}, .face_materials = std::vector<std::uint32_t>(spokes)};
    for (std::uint32_t i = 0; i < spokes; ++i) {
        mesh.points.emplace_back(std::cos(i * 0.002), std::sin(i * 0.002), 0);
        mesh.corners.insert(mesh.corners.end(), {0, 1 + i, 1 + (i + 1) % spokes});
    }
    mesh.uv_sets = {{{Vec2(0)}, std::vector<std::uint32_t>(mesh.corners.size())}};
    for (unsigned seed = 0; seed < 2; ++seed) expect_faithful(scene_showing(mesh), options_by_seed(seed));
}

using Place = std::array<float, 3>;

Place place_of(const DrawnCorner& corner) {
    return {corner.position.x, corner.position.y, corner.position.z};
}

// Each edge must be walked as often one way as the other, with ends that agree to the bit.
std::size_t count_open_edges(const std::vector<DrawnTriangle>& triangles) {
    std::map<std::pair<Place, Place>, int> balance;
    for (const DrawnTriangle& triangle : triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            const Place from = place_of(triangle.corners[i]);
            const Place to = place_of(triangle.corners[(i + 1) % 3]);
            if (from != to) balance[std::minmax(from, to)] += from < to ? 1 : -1;
        }
    }
    return static_cast<std::size_t>(std::ranges::count_if(balance, [](const auto& edge) { return edge.second != 0; }));
}

// The triangles that have three distinct corners, in an order that can be compared.
std::multiset<std::array<Place, 3>> visible_shapes(const std::vector<DrawnTriangle>& triangles) {
    std::multiset<std::array<Place, 3>> shapes;
    for (const auto& [material, corners] : triangles) {
        std::array shape{place_of(corners[0]), place_of(corners[1]), place_of(corners[2])};
        std::ranges::rotate(shape, std::ranges::min_element(shape));
        if (shape[0] != shape[1] && shape[1] != shape[2] && shape[2] != shape[0]) shapes.insert(shape);
    }
    return shapes;
}

void expect_seamless_levels(const DrawnModel& model, const ScenePose& pose) {
    const std::size_t levels = model.view().levels.size();
    ASSERT_GE(levels, 3);
    for (std::size_t level = 0; level + 1 < levels; ++level) {
        SCOPED_TRACE(level);
        const std::vector<DrawnTriangle> next = model.triangles(pose, level + 1);
        EXPECT_EQ(next.size(), model.view().levels[level + 1].triangles);
        EXPECT_LT(next.size(), model.view().levels[level].triangles);
        EXPECT_EQ(count_open_edges(next), 0);
        EXPECT_EQ(count_open_edges(model.triangles(pose, level, 0.5F)), 0);
        EXPECT_TRUE(visible_shapes(model.triangles(pose, level, 1)) == visible_shapes(next));
    }
}

// A torus whose two halves are separate parts.
Scene halved_torus() {
    Scene scene = scene_showing(quad_torus(24, 8));
    Mesh whole = scene.meshes[0];
    std::vector<std::vector<std::uint32_t>> halves(2);
    for (std::uint32_t face = 0; face < whole.face_count(); ++face) halves[face % 8 / 4].push_back(face);
    scene.meshes = extract_faces(whole, halves);
    scene.nodes.push_back({.name = "other half", .mesh = 1});
    return scene;
}

TEST(CookModel, ClosedModelsStayClosedAtEveryLevelAndInMidMorph) {
    Scene mixed = framed_scene(2);
    mixed.meshes.push_back(quad_torus(14, 7));
    for (const float x : {10.0F, 20.0F}) mixed.nodes.push_back({.transform = to_matrix({{x, 0, 0}}), .mesh = 1});
    unsigned seed = 0;
    for (const Scene& scene :
         {halved_torus(), halved_torus(), skinned_scene(1, 32, 3), skinned_scene(2, 32, 2), mixed}) {
        SCOPED_TRACE(seed);
        ModelOptions options = options_by_seed(seed++);
        options.lod.count = 4;
        options.mesh.palette_size = 14;
        options.mesh.position_bits = 0;
        const DrawnModel model(scene, options);
        EXPECT_FALSE(model.diagnostics().has(Severity::warning));
        expect_seamless_levels(model, scene.clips.empty() ? model.rest() : pose_at(scene, scene.clips[0], 0.7F));
    }
}

TEST(CookModel, GeomorphsCanBeLeftOut) {
    ModelOptions options;
    options.lod.geomorph = false;
    const DrawnModel model(halved_torus(), options);
    EXPECT_GT(model.view().levels.size(), 1);
    EXPECT_TRUE(model.view().meshes[0].morph_targets.empty());
}

// A fingerprint of a mesh's triangles and their winding that ignores their order, cheap enough for large meshes.
std::uint64_t triangle_fingerprint(const DrawnModel& model, std::size_t level = 0) {
    std::uint64_t sum = 0;
    for (const pack::MeshView& mesh : model.view().meshes) {
        std::vector<std::uint64_t> keys;
        for (std::uint32_t vertex = 0; vertex < mesh.levels[level].vertex_count; ++vertex) {
            const pack::Float4 position = model.view().read(*mesh.find(Semantic::position), vertex);
            keys.push_back(hash64(bytes_of(position)));
        }
        for (const pack::Draw& draw : pack::slice(model.view().draws, mesh.levels[level].draws)) {
            const std::vector<std::uint32_t> list = pack::triangle_list(mesh, draw);
            for (std::size_t i = 0; i < list.size(); i += 3) {
                const std::uint64_t a = keys[list[i]];
                const std::uint64_t b = keys[list[i + 1]];
                const std::uint64_t c = keys[list[i + 2]];
                sum += a * a * b + b * b * c + c * c * a;
            }
        }
    }
    return sum;
}

TEST(CookModel, LargeMeshIsTheSameInPiecesStripsAnd16BitSections) {
    const Scene scene = scene_showing(quad_torus(360, 190));
    ModelOptions options = one_level();
    set_thread_count(3);
    const DrawnModel whole(scene, options);
    set_thread_count(1);
    EXPECT_TRUE(DrawnModel(scene, options).bytes() == whole.bytes());
    set_thread_count(0);
    ASSERT_EQ(whole.view().meshes.size(), 1);
    EXPECT_EQ(whole.view().meshes[0].info.index_size, 4);
    const std::uint64_t expected = triangle_fingerprint(whole);

    options.mesh.topology = MeshTopology::strip;
    for (const StripJoin join : {StripJoin::restart, StripJoin::degenerate}) {
        options.mesh.strip_join = join;
        EXPECT_EQ(triangle_fingerprint(DrawnModel(scene, options, true)), expected);
    }
    options.mesh.gles2 = true;
    const DrawnModel split(scene, options);
    EXPECT_EQ(split.view().meshes.size(), 2);
    for (const pack::MeshView& mesh : split.view().meshes) EXPECT_EQ(mesh.info.index_size, 2);
    EXPECT_EQ(triangle_fingerprint(split), expected);

    Mesh source = scene.meshes[0];
    triangulate(source);
    std::vector<std::uint32_t>& wedges = source.uv_sets[0].indices;
    const std::size_t count = whole.view().meshes[0].info.vertex_count;
    const auto misses = [&](const std::vector<std::uint32_t>& list) {
        return meshopt_analyzeVertexCache(list.data(), list.size(), count, 16, 0, 0).acmr;
    };
    meshopt_optimizeVertexCache(wedges.data(), wedges.data(), wedges.size(), count);
    EXPECT_LE(misses(pack::triangle_list(whole.view().meshes[0], whole.draws()[0])), 1.02F * misses(wedges));
}

TEST(CookModel, SplittingFor16BitsKeepsEveryLevel) {
    Mesh mesh = quad_torus(150, 76);
    mesh.crease_angle = 0;  // nearly every corner is its own vertex
    ModelOptions options;
    options.lod.count = 3;
    const DrawnModel whole(scene_showing(mesh), options);
    options.mesh.index_width = IndexWidth::bits16;
    const DrawnModel split(scene_showing(mesh), options);
    EXPECT_GT(split.view().meshes.size(), 1);
    for (const pack::MeshView& section : split.view().meshes) EXPECT_EQ(section.info.index_size, 2);
    for (std::size_t level = 0; level < 3; ++level) {
        EXPECT_EQ(triangle_fingerprint(split, level), triangle_fingerprint(whole, level));
    }
}

}  // namespace
}  // namespace kiln::test
