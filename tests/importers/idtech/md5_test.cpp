#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "formats/scene/scene_pose.h"
#include "tests/importers/idtech/md5_fixtures.h"
#include "tests/support/importing.h"

namespace kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Vec3 joint_position(const Scene& scene, std::size_t clip, int frame, std::string_view joint) {
    const Clip& played = scene.clips.at(clip);
    const ScenePose pose = pose_at(scene, played, static_cast<float>(frame) / played.frame_rate);
    return pose.world.at(std::ranges::find(scene.nodes, joint, &Node::name) - scene.nodes.begin())[3];
}

MATCHER_P3(IsAt, x, y, z, "") {
    *result_listener << "which is " << arg.x << " " << arg.y << " " << arg.z;
    return glm::distance(arg, Vec3(x, y, z)) < 1e-3;
}

std::vector<std::string> clip_names(const Scene& scene) {
    std::vector<std::string> names;
    for (const Clip& clip : scene.clips) names.push_back(clip.name);
    return names;
}

Imported import_def_text(const std::string& def, const ImportOptions& options = {}, Files more = {}) {
    more.merge(Files{{"def/a.def", def},
                     {"m/a.md5mesh", md5_mesh_with({"m/a"})},
                     {"m/a.tga", ""},
                     {"m/two.md5anim", md5_slide(2)},
                     {"m/three.md5anim", md5_slide(3)}});
    return import_files(more, "def/a.def", options);
}

TEST(Md5, PosesAreThoseWorkedOutInTheCases) {
    const Files files = case_files("md5-anim-flags");
    for (const char* source : {"arm.def", "swing.md5anim"}) {
        const Scene scene = import_files(files, source).scene;
        EXPECT_THAT(joint_position(scene, 0, 0, "hand"), IsAt(4, -3, 2));
        EXPECT_THAT(joint_position(scene, 0, 1, "hand"), IsAt(-2, 1, 2));
        EXPECT_THAT(joint_position(scene, 0, 2, "hand"), IsAt(5, 9, 2));
    }
    const Scene arm = import_files(files, "arm.def").scene;
    EXPECT_THAT(joint_position(arm, 1, 0, "hand"), IsAt(4, -3, 2));
    // In frame 1 the hand has turned half round, so the point 2 along its x axis lies 2 towards -x.
    EXPECT_THAT(posed_points(arm, pose_at(arm, arm.clips[0], 1 / 24.0F), 4)[1], IsAt(-4, 1, 2));

    const Scene raise = import_files(case_files("md5-child-before-parent"), "arm.md5mesh", {.anims = {"*"}}).scene;
    EXPECT_THAT(joint_position(raise, 0, 0, "hand"), IsAt(5, 0, 2));
    EXPECT_THAT(joint_position(raise, 0, 1, "hand"), IsAt(5, 0, 6));
}

TEST(Md5, MeshAndClipMayListJointsInAnyOrder) {
    constexpr int count = 9;
    std::mt19937 random(4);
    for (int trial = 0; trial < 10; ++trial) {
        std::vector<int> parents{-1};
        std::vector<int> depths{0};
        for (int joint = 1; joint < count; ++joint) {
            parents.push_back(static_cast<int>(random() % joint));
            depths.push_back(depths[parents.back()] + 1);
        }
        const auto list_joints = [&](std::string_view rest) {
            std::vector<int> order(count);
            std::iota(order.begin(), order.end(), 0);
            std::ranges::shuffle(order, random);
            std::string text;
            for (const int joint : order) {
                const auto parent = joint == 0 ? -1 : std::ranges::find(order, parents[joint]) - order.begin();
                text += fmt::format("\"j{}\" {} {}\n", joint, parent, rest);
            }
            return text;
        };
        std::string base;
        for (int joint = 0; joint < count; ++joint) base += "( 0 0 1 ) ( 0 0 0 )\n";
        const Files files{
            {"a.md5mesh",
             fmt::format("MD5Version 10 numJoints 9 numMeshes 0 joints {{ {} }}", list_joints("( 0 0 0 ) ( 0 0 0 )"))},
            {"a.md5anim", fmt::format("MD5Version 10 numFrames 0 numJoints 9 frameRate 1 numAnimatedComponents 0 "
                                      "hierarchy {{ {} }} bounds {{ }} baseframe {{ {} }}",
                                      list_joints("0 0"), base)}};
        const Scene scene = import_files(files, "a.md5mesh", {.anims = {"a.md5anim"}}).scene;
        for (int joint = 0; joint < count; ++joint) {
            EXPECT_THAT(joint_position(scene, 0, 0, fmt::format("j{}", joint)), IsAt(0, 0, depths[joint] + 1));
        }
    }
}

TEST(Md5, SeamsAreRejoinedOnlyWhereWeightsAgree) {
    const std::string mesh = R"(MD5Version 10 commandline "say "hi"" numJoints 2 numMeshes 1
        joints { "a" -1 (0 0 0) (0 0 0) "b" 0 (0 0 0) (0 0 0) }
        mesh { shader "" numverts 6
            vert 0 (0 0) 0 1 vert 1 (1 0) 1 1 vert 2 (0 1) 2 1 vert 3 (.5 0) 0 1 vert 4 (1 0) 3 1 vert 5 (0 1) 4 1
            numtris 2 tri 0 0 1 2 tri 1 3 4 5
            numweights 5 weight 0 0 1 (0 0 0) weight 1 0 1 (1 0 0) weight 2 0 1 (0 1 0)
            weight 3 1 1 (1 0 0) weight 4 0 1 (0 0 0,5) })";
    const Imported imported = import_files({{"a.md5mesh", mesh}}, "a.md5mesh");
    EXPECT_EQ(imported.scene.meshes[0].points.size(), 5U);
    EXPECT_THAT(imported.summary.bounds.max, IsAt(1, 1, 0.5));
    EXPECT_TRUE(imported.diagnostics.has("no-material"));
}

TEST(Md5, NumbersReadAsTheCLibraryReadsThem) {
    std::mt19937 random(7);
    std::vector<std::string> numbers{"16777217", "16777219.0", "1.00000005960465", "5.", "-.5", "+2", "1e-3"};
    while (numbers.size() < 2000) {
        const std::string fraction = fmt::format("{:09}{:09}", random() % 1000000000, random() % 1000000000);
        numbers.push_back(
            fmt::format("{}.{}", static_cast<int>(random() % 2000) - 1000, fraction.substr(random() % 18)));
    }
    std::string text = replaced(md5_slide(0), "numFrames 0", "numFrames 2000");
    for (const std::string& number : numbers) text += fmt::format("frame 0 {{ {} }}\n", number);
    const Scene scene = import_files({{"a.md5anim", text}}, "a.md5anim").scene;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        ASSERT_EQ(scene.clips[0].node_tracks[0].translation.values[i].x, std::stof(numbers[i])) << numbers[i];
    }
}

TEST(Md5, BadCountsAndIndicesAreLocated) {
    struct Fault {
        std::string_view old, with, code;
        std::uint32_t line;
    };
    const auto expect_faults = [](const std::string& path, const std::string& text, std::vector<Fault> faults) {
        for (const Fault& fault : faults) {
            const Diagnostic error =
                error_of([&] { import_files({{path, replaced(text, fault.old, fault.with)}}, path); });
            EXPECT_EQ(error.code, fault.code) << fault.with;
            EXPECT_EQ(error.location.line, fault.line) << fault.with;
        }
    };
    expect_faults("a.md5mesh", md5_mesh_with({"a"}),
                  {{"Version 10", "Version 6", "unsupported-version", 1},
                   {"numJoints 1", "numJoints 2000000000", "cut-short", 3},
                   {"numMeshes 1", "numMeshes 0", "bad-count", 8},
                   {"\" -1", "\" 0", "parent-cycle", 6},
                   {"\" -1", "\" 1", "bad-index", 6},
                   {"numverts 3", "numverts -3", "bad-number", 10},
                   {"numverts 3", "numverts 4", "syntax", 14},
                   {"( 0 1 ) 2 1", "( 0 1 ) 2 2", "bad-index", 13},
                   {"tri 0 0 1 2", "tri 0 0 1 3", "bad-index", 15},
                   {"weight 1 0", "weight 1 1", "bad-index", 18},
                   {"( 1 0 0 )", "( 1.#QNAN 0 0 )", "bad-number", 18}});
    expect_faults("a.md5anim", md5_slide(2),
                  {{"numFrames 2", "numFrames 999999", "cut-short", 3},
                   {"numFrames 2", "numFrames 3", "cut-short", 12},
                   {"frameRate 10", "frameRate -1", "bad-number", 5},
                   {"-1 1 0", "-1 3 0", "bad-index", 7},
                   {"-1 1 0", "-1 1 9223372036854775807", "bad-index", 7},
                   {"-1 1 0", "0 1 0", "parent-cycle", 7},
                   {"{ 1 }", "{ 1 2 }", "syntax", 11}});
}

TEST(Md5, AnimsGlobAddsClipsOfTheSameSkeleton) {
    const Files files{{"art/a.md5mesh", md5_mesh_with({"a"})},
                      {"art/Walk.MD5ANIM", md5_slide(2)},
                      {"art/tail.md5anim", replaced(md5_slide(2), "origin", "tail")},
                      {"clips/more/Walk.md5anim", md5_slide(3)}};
    const Imported beside = import_files(files, "art/a.md5mesh", {.anims = {"*.md5anim"}});
    EXPECT_THAT(clip_names(beside.scene), ElementsAre("Walk"));
    EXPECT_TRUE(beside.diagnostics.has("other-skeleton"));
    const Imported both = import_files(files, "art/a.md5mesh", {.anims = {"walk*", "clips/**", "../art/w*"}});
    EXPECT_THAT(clip_names(both.scene), ElementsAre("Walk", "Walk_2"));
    EXPECT_TRUE(import_files(files, "art/a.md5mesh", {.anims = {"run*"}}).diagnostics.has("no-anims"));
}

TEST(Def, InheritsRemovesAndKeepsVariants) {
    const Imported imported = import_def_text(R"(
        model child { anim lost m/two.md5anim  inherit PARENT  remove pain
                      anim idle m/three.md5anim  anim idle m/two.md5anim  anim gone m/none.md5anim }
        model parent { mesh M\A.md5mesh  offset (0 0 -2)
                       anim pain1 m/two.md5anim  anim pain2 m/two.md5anim  anim idle m/two.md5anim { frame 1 step }
                       anim hit12 m/three.md5anim })");
    const Scene& scene = imported.scene;
    EXPECT_THAT(imported.models, ElementsAre("child", "parent"));
    ASSERT_THAT(clip_names(scene), ElementsAre("idle", "hit12", "idle_2"));
    EXPECT_TRUE(scene.clips[0].events.empty());
    EXPECT_EQ(scene.clips[0].frame_count, 3U);
    EXPECT_EQ(scene.clips[1].alias, "hit");
    EXPECT_EQ(scene.clips[2].alias, "idle");
    EXPECT_TRUE(imported.diagnostics.has("missing-anim"));
    EXPECT_THAT(imported.summary.bounds.min, IsAt(0, 0, -2));
    EXPECT_THAT(posed_points(scene, pose_at(scene, scene.clips[0], 0.15F), 1)[1], IsAt(2.5, 0, -2));
}

TEST(Def, FrameCommandsBecomeSortedEvents) {
    const Imported imported = import_def_text(R"(model a { mesh m/a.md5mesh anim hit m/three.md5anim {
        frame 3 call "map::open door"
        ai_no_turn
        frame 1 footstep frame 2 sound_body snd/step-1 // left
        frame 9 late } })");
    std::vector<std::string> events;
    for (const ClipEvent& event : imported.scene.clips.at(0).events) {
        events.push_back(
            fmt::format("{} {} {}", event.frame, event.name, event.arguments.empty() ? "" : event.arguments[0]));
    }
    EXPECT_THAT(events, ElementsAre("0 footstep ", "1 sound_body snd/step-1", "2 call map::open door", "2 late "));
    EXPECT_TRUE(imported.diagnostics.has("bad-event-frame"));
    EXPECT_FALSE(imported.diagnostics.has("unknown-keyword"));
    const Imported misspelt = import_def_text("model a { mesh m/a.md5mesh anim hit m/two.md5anim { fram 1 step } }");
    EXPECT_TRUE(misspelt.diagnostics.has("unknown-keyword"));
}

TEST(Def, ChannelsAreSetsOfJoints) {
    Files files = case_files("md5-anim-flags");
    files["arm.def"] =
        "model a { mesh arm.md5mesh channel torso ( *arm -*hand ) channel legs ( * origin - elbow toe ) }";
    const Imported imported = import_files(files, "arm.def");
    EXPECT_THAT(imported.scene.node_sets.at(0).nodes, ElementsAre(1, 2));
    EXPECT_THAT(imported.scene.node_sets.at(1).nodes, ElementsAre(0, 1, 3));
    EXPECT_TRUE(imported.diagnostics.has("unknown-joint"));
}

TEST(Def, CyclesAndMissingPartsAreLocatedErrors) {
    const Diagnostic cycle = error_of([] { import_def_text("model a { inherit b }\nmodel b {\ninherit A }"); });
    EXPECT_EQ(cycle.code, "inherit-cycle");
    EXPECT_EQ(cycle.location.line, 3U);
    EXPECT_EQ(cycle.location.column, 9U);
    EXPECT_THAT(cycle.message, HasSubstr("a -> b -> a"));
    EXPECT_EQ(error_of([] { import_def_text(R"(entityDef e { "inherit" "e" })"); }).code, "inherit-cycle");
    EXPECT_EQ(error_of([] { import_def_text("model a { inherit b }"); }).code, "missing-declaration");
    EXPECT_EQ(error_of([] { import_def_text("model a { mesh b.md5mesh }"); }).code, "missing-mesh");
    EXPECT_THAT(error_of([] { import_def_text("model imp { }", {.model = "ipm"}); }).message,
                HasSubstr("no model 'ipm'"));
}

TEST(Def, InheritingTwiceAtEachLevelStaysLinear) {
    std::string def;
    for (int i = 0; i < 60; ++i) def += fmt::format("model m{0} {{ inherit m{1} inherit m{1} }}\n", i, i + 1);
    EXPECT_EQ(import_def_text(def + "model m60 { mesh m/a.md5mesh }").summary.triangles, 1U);
}

TEST(Def, SkinsDressTheModelAndBecomeVariants) {
    const Files more{{"m/a.md5mesh", md5_mesh_with({"m/a", "m/b", "textures/common/shadow"})},
                     {"m/b.tga", ""},
                     {"m/red.tga", ""},
                     {"m/ash.tga", ""},
                     {"skins/a.skin", R"(skin skins/red { m/a m/red  m/a m/ash }
                                         skin skins/burnt { model m/a.md5mesh  m/b textures/common/nodraw  * m/ash }
                                         skin skins/other { model m/other.md5mesh  m/a m/missing }
                                         skin skins/unrelated { m/z m/missing })"}};
    const auto looks = [&](const ImportOptions& options) {
        const Imported imported = import_def_text("model a { mesh m/a.md5mesh skin skins/red.skin }", options, more);
        EXPECT_FALSE(imported.diagnostics.has(Severity::warning));
        const Scene& scene = imported.scene;
        std::vector<std::string> described{"worn:"};
        for (const MaterialVariant& variant : scene.variants) described.push_back(variant.name + ":");
        for (const Mesh& mesh : scene.meshes) {
            for (std::size_t i = 0; i < described.size(); ++i) {
                const std::uint32_t own = mesh.face_materials[0];
                const Material& material = scene.materials[i == 0 ? own : scene.variants[i - 1].materials[own]];
                described[i].append(" ").append(material.hidden ? "-" : material.name);
            }
        }
        return described;
    };
    EXPECT_THAT(looks({}), ElementsAre("worn: m/red m/b -", "skins/burnt: m/ash - -", "skins/red: m/red m/b -"));
    EXPECT_EQ(looks({.skin = "burnt"})[0], "worn: m/ash - -");
}

TEST(Def, AnEntityWearsItsHead) {
    Files files = case_files("md5-anim-flags");
    files["head.md5mesh"] = md5_mesh_with({"skin"});
    files["arm.def"] += R"(model head { mesh head.md5mesh }
        entityDef base { "model" "arm" "head_joint" "Hand" }
        entityDef guard { "inherit" "base" "def_head" "head" })";
    const Scene scene = import_files(files, "arm.def", {.model = "guard"}).scene;
    const std::size_t head = scene.nodes.size() - 1;
    EXPECT_THAT(posed_points(scene, rest_pose(scene), head)[1], IsAt(5, -3, 2));
    // By frame 1 the hand has turned a quarter, from +X to -Y.
    EXPECT_THAT(posed_points(scene, pose_at(scene, scene.clips[0], 1 / 24.0F), head)[1], IsAt(-2, 0, 2));
}

TEST(Md5, SurvivesEveryCut) {
    const Files files = case_files("md5-anim-flags");
    expect_survives_every_cut(files, "arm.md5mesh", "arm.md5mesh");
    expect_survives_every_cut(files, "arm.def", "swing.md5anim");
    expect_survives_every_cut(case_files("def-events"), "def/shape.def", "def/shape.def");
    expect_survives_every_cut(case_files("def-several-models"), "def/shapes.def", "def/shapes.def");
}

}  // namespace
}  // namespace kiln::test
