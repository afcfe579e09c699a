#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "formats/scene/scene_pose.h"
#include "tests/support/importing.h"

namespace kiln::test {
namespace {

const std::string player_folder = "models/players/shape/";
const std::string player_config = player_folder + "animation.cfg";

std::uint32_t word_at(const std::string& file, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, file.data() + offset, sizeof word);
    return word;
}

std::string with_word(std::string file, std::size_t offset, std::uint32_t word) {
    std::memcpy(file.data() + offset, &word, sizeof word);
    return file;
}

// Straight from the bytes: a vertex of the first surface, and where a point on a tag lands.
Vec3 stored_vertex(const std::string& file, std::size_t frame, std::size_t vertex) {
    const std::size_t surface = word_at(file, 100);
    std::array<std::int16_t, 3> steps{};
    const std::size_t index = frame * word_at(file, surface + 80) + vertex;
    std::memcpy(steps.data(), file.data() + surface + word_at(file, surface + 100) + 8 * index, sizeof steps);
    return Vec3(steps[0], steps[1], steps[2]) / 64.0F;
}

Vec3 through_tag(const std::string& file, std::size_t frame, std::string_view tag, Vec3 point) {
    std::size_t at = word_at(file, 96) + frame * word_at(file, 80) * 112;
    while (file.c_str() + at != tag) at += 112;
    std::array<Vec3, 4> rows{};
    std::memcpy(static_cast<void*>(rows.data()), file.data() + at + 64, sizeof rows);
    return rows[0] + point.x * rows[1] + point.y * rows[2] + point.z * rows[3];
}

const Clip& clip_named(const Scene& scene, std::string_view name) {
    return scene.clips.at(std::ranges::find(scene.clips, name, &Clip::name) - scene.clips.begin());
}

Vec3 played_vertex(const Scene& scene, const Clip& clip, int frame, std::uint32_t mesh, std::size_t vertex) {
    const auto node = std::ranges::find(scene.nodes, mesh, &Node::mesh) - scene.nodes.begin();
    return posed_points(scene, pose_at(scene, clip, static_cast<float>(frame) / clip.frame_rate), node)[vertex];
}

// The case's player, with every position and tag origin of its legs and torso different in every frame.
Files restless_player() {
    Files files = case_files("md3-player");
    std::mt19937 random(3);
    for (const char* part : {"lower.md3", "upper.md3"}) {
        std::string& file = files[player_folder + part];
        const std::size_t frames = word_at(file, 76);
        const std::size_t surface = word_at(file, 100);
        for (std::size_t i = 0; i < frames * word_at(file, surface + 80); ++i) {
            file = with_word(file, surface + word_at(file, surface + 100) + 8 * i, random());
        }
        for (std::size_t i = 0; i < frames * word_at(file, 80); ++i) {
            const auto x = static_cast<float>(random() % 100);
            file = with_word(file, word_at(file, 96) + 112 * i + 64, std::bit_cast<std::uint32_t>(x));
        }
    }
    return files;
}

TEST(Md3, PlayerClipsMoveTheirPartsThroughTheTags) {
    const Files files = restless_player();
    const std::string& lower = files.at(player_folder + "lower.md3");
    const std::string& upper = files.at(player_folder + "upper.md3");
    const std::string& head = files.at(player_folder + "head.md3");
    const Scene scene = import_files(files, player_config).scene;
    const auto expect_frames = [&](std::string_view name, int frame, std::size_t legs, std::size_t torso) {
        const Clip& clip = clip_named(scene, name);
        const auto on_legs = [&](Vec3 point) { return through_tag(lower, legs, "tag_torso", point); };
        const std::array expected{stored_vertex(lower, legs, 1), on_legs(stored_vertex(upper, torso, 1)),
                                  on_legs(through_tag(upper, torso, "tag_head", stored_vertex(head, 0, 1)))};
        for (std::uint32_t part = 0; part < 3; ++part) {
            EXPECT_LT(glm::distance(played_vertex(scene, clip, frame, part, 1), expected[part]), 1e-2) << name << part;
        }
    };
    expect_frames("BOTH_DEATH1", 1, 1, 1);
    expect_frames("TORSO_GESTURE", 2, 0, 9);
    expect_frames("LEGS_WALK", 3, 20 - 9, 0);
    expect_frames("LEGS_TURN", 1, 31 - 9, 0);
    EXPECT_EQ(std::ranges::count(scene.nodes, "tag_torso", &Node::name), 1);
}

TEST(Md3, ConfigRowsLoopReverseAndAreCutToFit) {
    Files files = restless_player();
    files[player_config] = "scale 2\n0 -3 0 0\n2 4 3 7,5\n14 99 0 15 no slashes\n";
    const Imported imported = import_files(files, player_config);
    const std::vector<Clip>& clips = imported.scene.clips;
    ASSERT_EQ(clips.size(), 3U);
    EXPECT_THAT(clips[0].mesh_tracks[0].frames.values, testing::ElementsAre(2, 1, 0));
    EXPECT_TRUE(clips[0].frame_rate == 1 && !clips[0].loops);
    EXPECT_TRUE(clips[1].frame_rate == 7.5F && clips[1].loops && clips[1].closes_loop && clips[1].loop_start == 1);
    EXPECT_EQ(clips[2].frame_count, word_at(files[player_folder + "lower.md3"], 76) - 14);
    EXPECT_TRUE(imported.diagnostics.has("clip-past-end"));
}

TEST(Md3, NormalsAreTwoAngles) {
    Files files = case_files("md3-clockwise");
    std::string& file = files["shape.md3"];
    const std::size_t first_vertex = word_at(file, 100) + word_at(file, word_at(file, 100) + 100);
    file[first_vertex + 6] = 32;  // 45 degrees from +Z
    file[first_vertex + 7] = 64;  // towards +Y
    const Vec3 normal = import_files(files, "shape.md3").scene.meshes[0].normals.values[0];
    EXPECT_LT(glm::distance(normal, glm::normalize(Vec3(0, 1, 1))), 1e-6);
}

TEST(Md3, SkinsBecomeVariants) {
    Files files = case_files("md3-player");
    files[player_folder + "red.tga"];
    const std::string surface =
        files[player_folder + "head.md3"].c_str() + word_at(files[player_folder + "head.md3"], 100) + 4;
    files[player_folder + "Head_Red.skin"] =
        fmt::format("// team\r\ntag_head\r\ntag_x,\r\n\"{}\", {}red\r\n", surface, player_folder);
    const auto images = [&](const Scene& scene, const MaterialVariant* variant) {
        std::string names;
        for (const Mesh& mesh : scene.meshes) {
            const std::uint32_t own = mesh.face_materials[0];
            names += scene.materials[variant ? variant->materials[own] : own].slots[0].image.name.substr(
                player_folder.size());
        }
        return names;
    };
    const Scene scene = import_files(files, player_config).scene;
    ASSERT_EQ(scene.variants.size(), 2U);
    EXPECT_EQ(scene.variants[1].name, "red");
    EXPECT_EQ(images(scene, nullptr), "body.tgabody.tgaface.tga");
    EXPECT_EQ(images(scene, &scene.variants[1]), "body.tgabody.tgared.tga");
    EXPECT_EQ(images(import_files(files, player_config, {.skin = "RED"}).scene, nullptr), "body.tgabody.tgared.tga");

    files[player_folder + "head_1.md3"] = files[player_folder + "head.md3"];
    EXPECT_EQ(images(import_files(files, player_folder + "head_1.md3").scene, nullptr), "face.tga");
}

TEST(Md3, AnyWordMayBeWrong) {
    const std::string file = case_files("md3-tags").at("gun.md3");
    int refused = 0;
    for (std::size_t offset = 0; offset + 4 <= file.size(); offset += 4) {
        for (const std::uint32_t word : {0U, 0x7FFFFFFFU, 0xFFFFFFFFU}) {
            try {
                import_files({{"gun.md3", with_word(file, offset, word)}}, "gun.md3");
            } catch (const Error& error) {
                EXPECT_TRUE(error.diagnostic().location.offset) << error.what();
                ++refused;
            }
        }
    }
    EXPECT_GT(refused, 30);
    const Diagnostic frames = error_of([&] { import_files({{"a.md3", with_word(file, 76, 1 << 30)}}, "a.md3"); });
    EXPECT_EQ(frames.code, "bad-count");
    EXPECT_EQ(frames.location.offset, 76U);
}

TEST(Md3, SurvivesEveryCut) {
    expect_survives_every_cut(case_files("md3-tags"), "gun.md3", "gun.md3");
    expect_survives_every_cut(case_files("md3-skin"), "models/shape/shape.md3", "models/shape/shape_default.skin");
    Files player = case_files("md3-player");
    player[player_config] = "sex f\nheadoffset -1 0 0\n0 2 0 15 // one\n2 -1 1 15\n";
    expect_survives_every_cut(player, player_config, player_config);
}

}  // namespace
}  // namespace kiln::test
