#include "formats/scene/objects.h"

#include <gmock/gmock.h>

#include "formats/scene/scene_pose.h"
#include "formats/scene/summary.h"
#include "formats/scene/transform.h"
#include "formats/scene/unique_names.h"
#include "formats/scene/validate.h"

namespace kiln {
namespace {

// A tetrahedron with a volume of 1 and a textured material of its own.
std::uint32_t add_object_mesh(Scene& scene, const std::string& texture) {
    const std::uint32_t material =
        append(scene.materials, {.name = texture, .slots = {{.image = file_image(texture)}}});
    return append(scene.meshes, {.points = {{0, 0, 0}, {3, 0, 0}, {0, 2, 0}, {0, 0, 1}},
                                 .corners = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3},
                                 .face_materials = std::vector(4, material),
                                 .crease_angle = 0});
}

// A room with two chairs, one of them mirrored; a door that swings, with a lamp on it; a skinned cat; and a camera.
Scene furnished_room() {
    Scene scene;
    const std::uint32_t chair = add_object_mesh(scene, "maps/chair.tga");
    const std::uint32_t door = add_object_mesh(scene, "oak.tga");
    const std::uint32_t cat = add_object_mesh(scene, "fur.tga");
    scene.meshes[cat].weights = {{1, 2, 3, 4}, std::vector<Influence>(4, {0, 1})};
    scene.nodes = {
        {.name = "Room", .transform = to_matrix({{0, 10, 0}})},
        {.parent = 0, .transform = to_matrix({{5, 0, 0}}), .mesh = chair},
        {.parent = 0, .transform = to_matrix({.scale = {-2, 1, 1}}), .mesh = chair},
        {.name = "Door/1", .parent = 0},
        {.parent = 3, .mesh = door},
        {.parent = 3, .light = append(scene.lights, {})},
        {.name = "Spine", .parent = 0},
        {.name = "Cat", .mesh = cat, .skin = append(scene.skins, {{6}, {Mat4(1)}})},
        {.name = "View", .camera = append(scene.cameras, {})},
    };
    scene.clips = {{.name = "swing", .node_tracks = {{.node = 3, .translation = {{0}, {{0, 0, 4}}}}}},
                   {.name = "purr", .node_tracks = {{.node = 6, .translation = {{0}, {{7, 0, 0}}}}}}};
    scene.variants = {{"worn", {1, 1, 2}}};
    return scene;
}

Vec3 first_point_in_clip(const Scene& scene, std::string_view material, std::size_t clip) {
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const std::uint32_t mesh = scene.nodes[node].mesh;
        if (mesh != no_index && scene.materials[scene.meshes[mesh].face_materials[0]].name == material) {
            return posed_points(scene, pose_at(scene, scene.clips.at(clip), 0), node)[0];
        }
    }
    return Vec3(-1);
}

TEST(Objects, MergeBakesWhatIsStillAndKeepsWhatMoves) {
    const Scene merged = merge_objects(furnished_room());
    validate(merged, {});
    const SceneSummary summary = summarize(merged);
    EXPECT_EQ(summary.stored_triangles, 16U);
    EXPECT_NEAR(summary.volume, 1 + 2 + 1 + 1, 1e-4);
    EXPECT_EQ(summary.bounds.min, Vec3(-6, 10, 0));
    EXPECT_EQ(summary.bounds.max, Vec3(8, 12, 1));
    EXPECT_EQ(merged.nodes.back().name, "merged");
    EXPECT_EQ(merged.meshes[merged.nodes.back().mesh].triangle_count(), 8U);
    EXPECT_EQ(merged.cameras.size() + merged.lights.size(), 2U);
    EXPECT_EQ(first_point_in_clip(merged, "oak.tga", 0), Vec3(0, 10, 4));
    EXPECT_EQ(first_point_in_clip(merged, "fur.tga", 1), Vec3(7, 10, 0));
}

TEST(Objects, MergeKeepsEachMeshsCreasesAndColors) {
    Scene scene;
    for (const char* texture : {"flat.tga", "red.tga", "smooth.tga"}) {
        scene.nodes.push_back({.mesh = add_object_mesh(scene, texture)});
    }
    scene.meshes[1].colors = {{{1, 0, 0, 1}}, std::vector<std::uint32_t>(12, 0)};
    scene.meshes[2].crease_angle = no_crease;
    const Scene merged = merge_objects(scene);
    validate(merged, {});
    ASSERT_EQ(merged.nodes.size(), 1U);
    const Mesh& mesh = merged.meshes.at(0);
    EXPECT_NEAR(mesh.normals.values[mesh.normals.indices[0]].z, -1, 1e-5);
    EXPECT_NEAR(mesh.normals.values[mesh.normals.indices[24]].z, -std::sqrt(1 / 3.0), 1e-3);
    EXPECT_THAT((std::vector{mesh.colors.indices[11], mesh.colors.indices[12], mesh.colors.indices[24]}),
                testing::ElementsAre(no_index, 0, no_index));
}

TEST(Objects, SplitGivesEachObjectWhatItNeeds) {
    Scene room = furnished_room();
    room.nodes[7].parent = 0;
    Diagnostics diagnostics;
    const std::vector<SceneObject> objects = split_objects(room, diagnostics);
    std::vector<std::string> names;
    for (const SceneObject& object : objects) {
        validate(object.scene, {});
        EXPECT_EQ(summarize(object.scene).triangles, 4U);
        names.push_back(object.name);
    }
    ASSERT_THAT(names, testing::ElementsAre("chair", "chair_2", "Door_1", "Cat"));
    const Scene& chair = objects[0].scene;
    EXPECT_EQ(summarize(chair).bounds.min, Vec3(5, 10, 0));
    EXPECT_TRUE(chair.clips.empty());
    EXPECT_EQ(chair.materials.at(chair.variants.at(0).materials[0]).name, "oak.tga");
    EXPECT_EQ(first_point_in_clip(objects[2].scene, "oak.tga", 0), Vec3(0, 10, 4));
    EXPECT_EQ(objects[2].scene.lights.size(), 1U);
    EXPECT_EQ(first_point_in_clip(objects[3].scene, "fur.tga", 0), Vec3(7, 10, 0));
    EXPECT_TRUE(diagnostics.has("dropped"));
}

TEST(Objects, NumberedNamesNeverTakeARealOne) {
    std::vector<std::string> names = {"rug", "RUG", "rug_2", "rug"};
    make_names_unique(names);
    EXPECT_THAT(names, testing::ElementsAre("rug", "RUG_3", "rug_2", "rug_4"));
}

}  // namespace
}  // namespace kiln
