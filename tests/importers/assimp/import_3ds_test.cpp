#include <gmock/gmock.h>

#include <numbers>

#include "formats/scene/scene_pose.h"
#include "formats/scene/transform.h"
#include "tests/support/importing.h"

namespace kiln::test {
namespace {

constexpr float quarter_turn = std::numbers::pi_v<float> / 2;

template <class Number>
std::string packed(std::initializer_list<Number> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}
std::string shorts(std::initializer_list<std::uint16_t> numbers) {
    return packed(numbers);
}
std::string reals(std::initializer_list<float> numbers) {
    return packed(numbers);
}
std::string chunk(std::uint16_t id, const std::string& body) {
    return shorts({id}) + packed({static_cast<std::uint32_t>(body.size() + 6)}) + body;
}
std::string named(const std::string& name) {
    return name + '\0';
}

// Two faces. The first has its corners at (x, 0, 0), (x + 1, 0, 0) and (x, 1, 0); the second has vertices of its own.
std::string mesh_3ds(const std::string& name, float x = 0, const std::string& in_faces = "",
                     const std::string& more = "") {
    const std::string vertices = shorts({6}) + reals({x, 0, 0, x + 1, 0, 0, x, 1, 0, x, 0, 0, x, 1, 0, x, 0, 1});
    const std::string faces = shorts({2, 0, 1, 2, 0, 3, 4, 5, 0}) + in_faces;
    return chunk(0x4000, named(name) + chunk(0x4100, chunk(0x4110, vertices) + chunk(0x4120, faces) + more));
}

std::string track_3ds(std::uint16_t id, const std::map<std::uint16_t, std::string>& keys) {
    std::string body = std::string(10, '\0') + packed({static_cast<std::uint32_t>(keys.size())});
    for (const auto& [frame, value] : keys) body += shorts({frame, 0, 0}) + value;
    return chunk(id, body);
}
std::string placed_at(float x, float y, float z) {
    return track_3ds(0xB020, {{0, reals({x, y, z})}});
}

std::string node_3ds(std::uint16_t id, const std::string& object, std::uint16_t parent = 0xFFFF,
                     const std::string& more = "", std::uint16_t kind = 0xB002) {
    return chunk(kind, chunk(0xB030, shorts({id})) + chunk(0xB010, named(object) + shorts({0, 0, parent})) + more);
}

std::string file_3ds(const std::string& editor, const std::string& nodes = "") {
    return chunk(0x4D4D, chunk(0x3D3D, editor) + chunk(0xB000, nodes));
}

Imported import_chunks(const std::string& editor, const std::string& nodes = "", Files files = {}) {
    files["m.3ds"] = file_3ds(editor, nodes);
    return import_files(files, "m.3ds");
}

std::string painted_mesh(const std::string& image) {
    const std::string material = chunk(0xA000, named("paint")) + chunk(0xA020, chunk(0x0010, reals({1, 0.5F, 0}))) +
                                 (image.empty() ? "" : chunk(0xA200, chunk(0xA300, named(image))));
    return mesh_3ds("a", 0, chunk(0x4130, named("paint") + shorts({1, 1}))) + chunk(0xAFFF, material);
}

MATCHER_P3(LiesAt, x, y, z, "") {
    *result_listener << arg.x << " " << arg.y << " " << arg.z;
    return glm::distance(Vec3(arg), Vec3(x, y, z)) < 1e-3F;
}

Vec3 second_point(const Scene& scene, std::size_t node, float seconds = 0) {
    return posed_points(scene, scene.clips.empty() ? rest_pose(scene) : pose_at(scene, scene.clips[0], seconds),
                        node)[1];
}

TEST(Import3ds, KeepsSmoothingMasksAndSeparateVertices) {
    const Mesh mesh = import_chunks(mesh_3ds("a", 0, chunk(0x4150, packed<std::uint32_t>({0, 5})))).scene.meshes.at(0);
    EXPECT_THAT(mesh.face_smoothing, testing::ElementsAre(0, 5));
    EXPECT_EQ(mesh.points.size(), 6U);
}

TEST(Import3ds, InstancesKeepTheirOwnPivotsAndNames) {
    const Imported imported = import_chunks(
        mesh_3ds("a"),
        node_3ds(0, "a", 0xFFFF, chunk(0xB013, reals({1, 0, 0})) + placed_at(0, 0, 0)) +
            node_3ds(1, "a", 0xFFFF,
                     chunk(0xB011, named("twin")) + chunk(0xB013, reals({0, 0, 2})) + placed_at(0, 9, 0)));
    EXPECT_EQ(imported.summary.stored_triangles, 2U);
    EXPECT_EQ(imported.scene.nodes.at(1).name, "twin");
    EXPECT_THAT(second_point(imported.scene, 0), LiesAt(0, 0, 0));
    EXPECT_THAT(second_point(imported.scene, 2), LiesAt(1, 9, -2));
}

TEST(Import3ds, ParentsGoByNumberInAnyOrder) {
    const Scene scene =
        import_chunks(mesh_3ds("child") + mesh_3ds("other"),
                      node_3ds(4, "other") + node_3ds(2, "child", 9, placed_at(0, 1, 0)) +
                          node_3ds(9, "$$$DUMMY", 0xFFFF, chunk(0xB011, named("hub")) + placed_at(0, 0, 5)))
            .scene;
    EXPECT_EQ(scene.nodes.at(scene.nodes.at(2).parent).name, "hub");
    EXPECT_THAT(second_point(scene, 2), LiesAt(1, 1, 5));
    EXPECT_EQ(error_of([] { import_chunks(mesh_3ds("a"), node_3ds(0, "a", 1) + node_3ds(1, "a", 0)); }).code, "cycle");
}

TEST(Import3ds, MeshesOfOneNamePairOffWithTheirNodes) {
    const Imported imported = import_chunks(mesh_3ds("a") + mesh_3ds("a", 5), node_3ds(0, "a") + node_3ds(1, "a"));
    EXPECT_EQ(imported.summary.triangles, 4U);
    EXPECT_THAT(second_point(imported.scene, 1), LiesAt(6, 0, 0));
}

TEST(Import3ds, AMaterialMayFollowItsMesh) {
    const Scene scene = import_chunks(painted_mesh("")).scene;
    const Material& material = scene.materials.at(scene.meshes[0].face_materials[1]);
    EXPECT_EQ(material.name, "paint");
    EXPECT_THAT(material.base_color, LiesAt(1, 0.5F, 0));
    EXPECT_NE(scene.meshes[0].face_materials[0], scene.meshes[0].face_materials[1]);
}

TEST(Import3ds, MeshesThatCannotBePlacedStayWhereTheyAreStored) {
    const std::string flat = chunk(0x4160, reals({1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}));
    const Imported imported =
        import_chunks(mesh_3ds("a", 2, "", flat) + mesh_3ds("stray", 7), node_3ds(0, "a", 0xFFFF, placed_at(4, 4, 4)));
    EXPECT_THAT(second_point(imported.scene, 0), LiesAt(3, 0, 0));
    EXPECT_THAT(second_point(imported.scene, 1), LiesAt(8, 0, 0));
    EXPECT_TRUE(imported.diagnostics.has("singular-matrix") && imported.diagnostics.has("unplaced-mesh"));
}

TEST(Import3ds, AMissingTrackComesFromTheMeshMatrix) {
    const std::string turned = chunk(0x4160, reals({0, 2, 0, -2, 0, 0, 0, 0, 2, 0, 0, 0}));
    const Scene scene = import_chunks(mesh_3ds("a", 0, "", turned), node_3ds(0, "a", 0xFFFF, placed_at(0, 0, 3))).scene;
    EXPECT_THAT(second_point(scene, 0), LiesAt(1, 0, 3));
}

TEST(Import3ds, RotationKeysAreClockwiseStepsInTheParentsAxes) {
    const std::string keys =
        track_3ds(0xB021, {{0, reals({-quarter_turn, 0, 0, 1})}, {30, reals({-quarter_turn, 1, 0, 0})}});
    const Scene scene = import_chunks(mesh_3ds("a"), node_3ds(0, "a", 0xFFFF, keys)).scene;
    EXPECT_EQ(scene.clips.at(0).frame_count, 31U);
    EXPECT_THAT(second_point(scene, 0, 0), LiesAt(0, 1, 0));
    EXPECT_THAT(second_point(scene, 0, 1), LiesAt(0, 0, 1));
}

TEST(Import3ds, AWholeTurnBetweenTwoKeysSpins) {
    const std::string keys = track_3ds(0xB021, {{0, reals({0, 0, 0, 1})}, {60, reals({-4 * quarter_turn, 0, 0, 1})}});
    EXPECT_THAT(second_point(import_chunks(mesh_3ds("a"), node_3ds(0, "a", 0xFFFF, keys)).scene, 0, 1),
                LiesAt(-1, 0, 0));
}

TEST(Import3ds, EvenlySpacedKeysFollowACatmullRomSpline) {
    const std::string keys = track_3ds(
        0xB020, {{0, reals({0, 0, 0})}, {30, reals({0, 0, 1})}, {60, reals({0, 0, 4})}, {90, reals({0, 0, 9})}});
    // That spline reproduces a parabola.
    EXPECT_THAT(second_point(import_chunks(mesh_3ds("a"), node_3ds(0, "a", 0xFFFF, keys)).scene, 0, 1.5F),
                LiesAt(1, 0, 2.25F));
}

TEST(Import3ds, CamerasAndSpotsFaceTheirTargets) {
    const std::string camera = chunk(0x4000, named("eye") + chunk(0x4700, reals({0, -5, 0, 0, 0, 0, 0, 50})));
    const std::string spot =
        chunk(0x4000, named("lamp") + chunk(0x4600, reals({0, 0, 4}) + chunk(0x4610, reals({3, 0, 4, 20, 60}))));
    const std::string target_keys = track_3ds(0xB020, {{0, reals({0, 0, 0})}, {30, reals({8, -5, 0})}});
    const Scene scene = import_chunks(camera + spot, node_3ds(0, "eye", 0xFFFF, "", 0xB003) +
                                                         node_3ds(1, "eye", 0xFFFF, target_keys, 0xB004))
                            .scene;
    EXPECT_THAT(-rest_pose(scene).world[0][2], LiesAt(0, 1, 0));
    EXPECT_THAT(rest_pose(scene).world[0][1], LiesAt(0, 0, 1));
    EXPECT_THAT(-pose_at(scene, scene.clips.at(0), 1).world[0][2], LiesAt(1, 0, 0));
    EXPECT_THAT(-rest_pose(scene).world.at(2)[2], LiesAt(1, 0, 0));
    EXPECT_NEAR(scene.lights.at(0).outer_angle, quarter_turn / 3, 1e-5);
}

TEST(Import3ds, AShortTextureNameIsCompletedOnlyIfOneImageFits) {
    const auto image = [](const std::string& name, const Files& files) {
        return import_chunks(painted_mesh(name), "", files).scene.materials.at(0).slots.at(0).image;
    };
    EXPECT_EQ(image("BRICKWAL.TGA", {{"maps/brickwall.png", ""}, {"brickwall.txt", ""}}).name, "maps/brickwall.png");
    EXPECT_EQ(image("BRICKW~1.TGA", {{"brickwall.tga", ""}}).name, "brickwall.tga");
    EXPECT_EQ(image("BRICKWAL.TGA", {{"brickwal.tga", ""}, {"brickwall.tga", ""}}).name, "brickwal.tga");
    EXPECT_EQ(image("BRICKWAL.TGA", {{"brickwall1.tga", ""}, {"brickwall2.tga", ""}}).op, ImageOp::missing);
    EXPECT_EQ(image("BRICK.TGA", {{"brickwall.tga", ""}}).op, ImageOp::missing);
}

TEST(Import3ds, EveryCutAndABadIndexGiveAByteOffset) {
    const std::string whole = file_3ds(painted_mesh(""), node_3ds(0, "a", 0xFFFF, placed_at(1, 2, 3)));
    for (std::size_t size = 0; size < whole.size(); ++size) {
        EXPECT_TRUE(error_of([&] { import_files({{"m.3ds", whole.substr(0, size)}}, "m.3ds"); }).location.offset)
            << size;
    }
    const std::string faces = chunk(0x4000, named("a") + chunk(0x4100, chunk(0x4120, shorts({1, 0, 1, 2, 0}))));
    EXPECT_EQ(error_of([&] { import_chunks(faces); }).location.offset, 26U);
}

}  // namespace
}  // namespace kiln::test
