#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "formats/scene/scene_pose.h"
#include "formats/scene/transform.h"
#include "player/runtime/animator.h"
#include "player/runtime/materials.h"
#include "player/runtime/names.h"
#include "player/runtime/sampling.h"
#include "player/runtime/skinning.h"
#include "tests/support/animated_models.h"

namespace kiln::runtime {
namespace {

using test::PlayableModel;

Vec3 as_vec3(const Float3& v) {
    return {v[0], v[1], v[2]};
}

// Five frames at ten a second, in which the node's x is `first` plus the frame's number.
Clip counting_clip(std::string name, std::uint32_t node, float first) {
    return {.name = std::move(name),
            .frame_count = 5,
            .frame_rate = 10,
            .node_tracks = {{node, {{0, 0.4F}, {{first, 0, 0}, {first + 4, 0, 0}}}}}};
}

Scene tube_with(std::vector<Clip> clips) {
    Scene scene = test::skinned_tube(2, 3, 1);
    scene.clips = std::move(clips);
    return scene;
}

float x_after(const PlayableModel& model, double seconds, Looping looping = Looping::as_authored) {
    Playhead playhead(model.view(), model.clip(), looping);
    playhead.advance(seconds);
    return model.pose_at(playhead.time()).nodes[1].translation[0];
}

std::string drain_events(const PlayableModel& model, Playhead& playhead) {
    std::string names;
    while (const pack::Event* event = playhead.next_event()) names += model.view().text(event->name);
    return names;
}

TEST(RuntimeGeometry, SlerpAgreesWithTheTrigonometricFormula) {
    const Quat from = kiln::rotation_about({1, 2, 3}, 0.7);
    for (double angle = 0.001; angle < 6.2; angle += 0.123) {
        const Quat to = from * kiln::rotation_about({-2, 1, 0}, angle);
        const Quat wanted = kiln::slerp(from, to, 0.3F);
        const Rotation got = slerp({from.x, from.y, from.z, from.w}, {to.x, to.y, to.z, to.w}, 0.3F);
        EXPECT_LT(glm::length(Quat(got[3], got[0], got[1], got[2]) - wanted), 2e-6) << angle;
    }
}

TEST(Playhead, LoopsReturnToTheirStartAndOthersHoldTheirEnd) {
    Clip clip = counting_clip("count", 1, 0);
    clip.loop_start = 1;
    const PlayableModel model(tube_with({clip}));
    EXPECT_NEAR(x_after(model, 0.25), 2.5, 1e-3);
    EXPECT_NEAR(x_after(model, 0.4), 4, 1e-3);
    EXPECT_NEAR(x_after(model, 0.45), 1.5, 1e-3);
    EXPECT_NEAR(x_after(model, 0.45 + 0.3 * 1e6), 1.5, 1e-3);
    EXPECT_NEAR(x_after(model, 9, Looping::never), 4, 1e-3);
}

TEST(Playhead, AClosedLoopSpendsAFrameOnTheWayBack) {
    Clip clip = counting_clip("count", 1, 0);
    clip.loop_start = 2;
    clip.closes_loop = true;
    const PlayableModel model(tube_with({clip}));
    EXPECT_NEAR(x_after(model, 0.425), 3.5, 1e-3);
    EXPECT_NEAR(x_after(model, 0.55), 2.5, 1e-3);
    EXPECT_NEAR(x_after(model, 0.425, Looping::never), 4, 1e-3);
}

TEST(Playhead, EachEventComesOnceALapWhateverTheSteps) {
    Clip clip = counting_clip("count", 1, 0);
    clip.events = {{4, "e"}, {0, "a"}, {2, "c"}, {1, "b"}, {2, "d"}};
    struct Case {
        std::uint32_t loop_start;
        bool closes_loop;
        bool loops;
        std::string_view after_one_second;
    };
    for (const Case& each :
         {Case{0, false, true, "abcdeabcdeabcd"}, Case{0, true, true, "abcdeabcdea"},
          Case{2, false, true, "abcdecdecdecdecd"}, Case{4, false, true, "abcde"}, Case{0, false, false, "abcde"}}) {
        std::tie(clip.loop_start, clip.closes_loop, clip.loops) =
            std::tie(each.loop_start, each.closes_loop, each.loops);
        const PlayableModel model(tube_with({clip}));
        for (const int steps : {1, 3, 10, 60, 1000}) {
            Playhead playhead(model.view(), model.clip());
            std::string names;
            for (int step = 0; step < steps; ++step) {
                playhead.advance(1.0 / steps);
                names += drain_events(model, playhead);
                playhead.advance(0);
                names += drain_events(model, playhead);
            }
            EXPECT_EQ(names, each.after_one_second) << steps;
        }
    }
}

TEST(Playhead, SeekingDropsEarlierEventsAndKeepsArguments) {
    Clip clip = counting_clip("count", 1, 0);
    clip.events = {{1, "a"}, {3, "b", {"left", "loud"}}};
    const PlayableModel model(tube_with({clip}));
    Playhead playhead(model.view(), model.clip());
    playhead.seek(40.2);
    EXPECT_EQ(drain_events(model, playhead), "");
    playhead.advance(0.1);
    const pack::Event* event = playhead.next_event();
    ASSERT_NE(event, nullptr);
    const auto arguments = slice(model.view().animation.event_arguments, event->arguments);
    ASSERT_EQ(arguments.size(), 2U);
    EXPECT_EQ(model.view().text(arguments[1]), "loud");
}

TEST(Animator, CrossFadesWhileBothClipsRunAndWithoutAJumpWhenInterrupted) {
    const PlayableModel model(
        tube_with({counting_clip("low", 1, 0), counting_clip("high", 1, 100), counting_clip("other", 2, 8)}));
    Animator animator(model.view());
    const auto x_of = [&](std::size_t node) {
        Pose pose = rest_pose(model.view());
        animator.apply(pose);
        return pose.nodes[node].translation[0];
    };
    animator.play(*find_clip(model.view(), "low"));
    animator.advance(0.1);
    animator.play(*find_clip(model.view(), "high"), {.fade_seconds = 0.4});
    animator.advance(0.1);
    EXPECT_NEAR(x_of(1), 0.75 * 2 + 0.25 * 101, 1e-2);
    animator.play(*find_clip(model.view(), "other"), {.fade_seconds = 0.2});
    EXPECT_NEAR(x_of(1), 0.75 * 2 + 0.25 * 101, 1e-2);
    animator.advance(0.1);
    EXPECT_NEAR(x_of(1), 0.5 * (0.5 * 3 + 0.5 * 102), 1e-2);  // on its way back to rest
    EXPECT_NEAR(x_of(2), 0.5 * 9, 1e-2);
    animator.stop(0.1);
    animator.advance(0.1);
    EXPECT_EQ(x_of(2), 0);
    EXPECT_FALSE(animator.moving());
}

TEST(Animator, AClipChangesOnlyItsOwnNodesOrThoseOfASet) {
    Clip both = counting_clip("pain1", 1, 50);
    both.alias = "pain";
    both.node_tracks.push_back(counting_clip("", 2, 60).node_tracks[0]);
    Scene scene = tube_with({counting_clip("legs", 1, 10), counting_clip("torso", 2, 20), both});
    scene.node_sets = {{"torso", {2}}};
    const PlayableModel model(scene);
    Pose pose = model.pose_at(0.1F);
    apply_clip(model.view(), model.clip(1), 0.3F, pose);
    EXPECT_NEAR(pose.nodes[1].translation[0], 11, 1e-3);
    EXPECT_NEAR(pose.nodes[2].translation[0], 23, 1e-3);
    apply_clip(model.view(), *clips_with_alias(model.view(), "pain").at(0), 0, pose,
               find_node_set(model.view(), "torso"));
    EXPECT_NEAR(pose.nodes[1].translation[0], 11, 1e-3);
    EXPECT_NEAR(pose.nodes[2].translation[0], 60, 1e-3);
}

TEST(RuntimePose, TwoClipsOfFramesBlendIntoFourWeights) {
    const FrameMix sum = blend_frames({{1, 2}, {0.5F, 0.5F}}, {{2, 7}, {0.25F, 0.75F}}, 0.5F);
    std::array<float, 8> weights{};
    for (std::size_t i = 0; i < 4; ++i) weights.at(sum.frames[i]) += sum.weights[i];
    EXPECT_EQ(weights, (std::array<float, 8>{0, 0.25F, 0.375F, 0, 0, 0, 0, 0.375F}));
}

TEST(RuntimePose, APartTurnsAboutItsPivotAndCarriesItsAttachments) {
    Scene scene = tube_with({});
    scene.nodes.push_back({.name = "door", .transform = to_matrix({.translation = {10, 0, 0}}), .pivot = {1, 0, 0}});
    scene.nodes.push_back({.name = "handle", .parent = 3, .transform = to_matrix({.translation = {3, 0, 0}})});
    const PlayableModel model(scene);
    Pose pose = rest_pose(model.view());
    set_part_rotation(find_node(model.view(), "door"), rotation_about({0, 0, 1}, std::numbers::pi_v<float> / 2), pose);
    std::vector<Affine> world;
    world_matrices(model.view(), pose, world);
    const Affine key = attachment(compose({0, 0, 5}, no_rotation, {1, 1, 1}), world, find_node(model.view(), "handle"));
    EXPECT_LT(glm::distance(as_vec3(transform_point(key, {1, 0, 0})), Vec3(11, 3, 5)), 1e-5);
    EXPECT_EQ(find_node(model.view(), "window"), pack::none);
}

// The corners of every triangle of the level, posed in software.
std::vector<PosedVertex> posed_corners(const PlayableModel& model, const Pose& pose, Detail detail) {
    std::vector<Affine> world;
    std::vector<Affine> palette;
    world_matrices(model.view(), pose, world);
    palette_matrices(model.view(), world, palette);
    std::vector<PosedVertex> corners;
    for (const pack::MeshView& mesh : model.view().meshes) {
        for (const pack::Draw& draw : slice(model.view().draws, mesh.levels[detail.level].draws)) {
            const DrawSkinner skinner(model.view(), mesh, draw, {.palette = palette, .detail = detail});
            for (const std::uint32_t vertex : pack::triangle_list(mesh, draw)) corners.push_back(skinner(vertex));
        }
    }
    return corners;
}

double enclosed_volume(std::span<const PosedVertex> corners) {
    double volume = 0;
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        volume += dot(corners[i].position, cross(corners[i + 1].position, corners[i + 2].position)) / 6;
    }
    return volume;
}

TEST(SoftwareSkinning, PutsVerticesWhereTheSourceDoesWithOutwardNormals) {
    Scene scene = test::skinned_tube(4, 8);
    scene.clips = {test::swaying_clip(scene, 10, 3)};
    const PlayableModel model(scene);
    const std::vector<Vec3> wanted = posed_points(scene, kiln::pose_at(scene, scene.clips[0], 0.3F), 0);
    const std::vector<PosedVertex> corners = posed_corners(model, model.pose_at(0.3F), {});
    ASSERT_EQ(corners.size(), scene.meshes[0].corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
        float nearest = 1;
        for (const Vec3 point : wanted) nearest = std::min(nearest, glm::distance(point, as_vec3(corners[i].position)));
        EXPECT_LT(nearest, 0.003);
        const auto at = [&](std::size_t corner) { return as_vec3(corners[i - i % 3 + corner].position); };
        EXPECT_GT(glm::dot(glm::cross(at(1) - at(0), at(2) - at(0)), as_vec3(corners[i].normal)), 0);
    }
}

TEST(SoftwareSkinning, AFinishedMorphEnclosesWhatTheNextLevelDoesInAnyPose) {
    Scene scene = test::skinned_tube(4, 10, 4);
    scene.clips = {test::swaying_clip(scene, 10, 5)};
    const PlayableModel model(scene, {.lod = {.count = 3}});
    ASSERT_EQ(model.view().levels.size(), 3U);
    const Pose pose = model.pose_at(0.3F);
    for (std::uint32_t level = 0; level < 2; ++level) {
        const double next = enclosed_volume(posed_corners(model, pose, {level + 1, 0}));
        EXPECT_NEAR(enclosed_volume(posed_corners(model, pose, {level, 1})), next, 1e-5);
        EXPECT_GT(std::abs(enclosed_volume(posed_corners(model, pose, {level, 0})) - next), 1e-4);
    }
}

TEST(RuntimeDetail, DistanceChoosesTheLevelAndMorphsBeforeEach) {
    const PlayableModel model(test::skinned_tube(4, 10, 4), {.lod = {.count = 3, .distances = {10, 30}}});
    const auto level_at = [&](float distance) {
        const Detail detail = choose_detail(model.view(), distance, 0.5F);
        return static_cast<float>(detail.level) + detail.morph;
    };
    for (const auto& [distance, level] : {std::pair(0, 0.0), {5, 0}, {9, 0.8}, {10, 1}, {20, 1}, {25, 1.5}, {999, 2}}) {
        EXPECT_NEAR(level_at(static_cast<float>(distance)), level, 1e-6) << distance;
    }
    EXPECT_EQ(detail_at(model.view(), 1.25F).morph, 0.25F);
    EXPECT_EQ(detail_at(model.view(), 7).level, 2U);
}

TEST(RuntimeDetail, AGatheredBufferHoldsEachVertexsTarget) {
    const PlayableModel model(test::skinned_tube(4, 10, 4), {.lod = {.count = 3}});
    const pack::MeshView& mesh = model.view().meshes[0];
    const pack::VertexAttribute& position = *mesh.find(pack::Semantic::position);
    const std::vector<std::uint8_t> gathered = gather_morph_targets(model.view(), mesh, position.stream);
    pack::ModelView targets = model.view();
    targets.vertex_streams[position.stream] = gathered;
    ASSERT_EQ(mesh.morph_targets.size(), mesh.info.vertex_count);
    for (std::uint32_t vertex = 0; vertex < mesh.info.vertex_count; ++vertex) {
        const std::uint32_t target = mesh.morph_targets[vertex] & ~pack::morph_position_only;
        for (const pack::Semantic semantic : {pack::Semantic::position, pack::Semantic::weights0}) {
            EXPECT_EQ(targets.read(*mesh.find(semantic), vertex), model.view().read(*mesh.find(semantic), target));
        }
    }
}

TEST(RuntimeMaterials, ProgramsFollowTheirDefinitions) {
    const auto value = [](std::vector<pack::TimeStep> steps, double seconds) {
        const std::array<float, 4> table = {0, 10, 20, 40};
        steps.insert(steps.begin(), {.op = TimeOp::time});
        return evaluate({.time_steps = steps, .table_values = table}, {0, static_cast<std::uint32_t>(steps.size())},
                        seconds, -1);
    };
    EXPECT_FLOAT_EQ(value({{TimeOp::sine}}, 1e6 + 0.25), 1);
    EXPECT_FLOAT_EQ(value({{TimeOp::triangle}}, 0.125), 0.5F);
    EXPECT_FLOAT_EQ(value({{TimeOp::triangle}}, 0.75), -1);
    EXPECT_FLOAT_EQ(value({{TimeOp::square}}, 0.6), -1);
    EXPECT_FLOAT_EQ(value({{TimeOp::sawtooth}}, -0.25), 0.75F);
    EXPECT_FLOAT_EQ(value({{.value = 2}, {TimeOp::subtract}}, 5), 3);
    EXPECT_FLOAT_EQ(value({{.value = 0}, {TimeOp::divide}}, 5), 0);
    EXPECT_FLOAT_EQ(value({{.value = 3.9F}, {TimeOp::modulo}}, 8.5), 2);
    EXPECT_FLOAT_EQ(value({{.op = TimeOp::table, .table = {0, 4}}}, 1.9375), 10);
    EXPECT_FLOAT_EQ(value({{.op = TimeOp::table, .snap = 1, .table = {0, 4}}}, 0.7), 20);
    EXPECT_FLOAT_EQ(value({{.op = TimeOp::table, .clamp = 1, .table = {0, 4}}}, 0.5), 15);
    EXPECT_FLOAT_EQ(value({{.op = TimeOp::table, .clamp = 1, .table = {0, 4}}}, 9), 40);
    EXPECT_EQ(texture_frame({.frame_rate = 4}, 3, 1.3), 2U);
}

TEST(RuntimeMaterials, UvStepsActInOrder) {
    const std::array<pack::TimeStep, 2> steps = {{{.op = TimeOp::time}, {.value = 2}}};
    const std::array<pack::UvStep, 3> uv_steps = {{{.op = UvOp::translate, .a = {0, 1}},
                                                   {.op = UvOp::rotate, .a = {0, 1}},
                                                   {.op = UvOp::scale, .a = {1, 1}, .b = {1, 1}}}};
    const UvTransform m =
        evaluate_layer({.uv_steps = uv_steps, .time_steps = steps}, {.uv_steps = {0, 3}}, 0.25).uv_steps;
    // (0.75, 0.5) slides to (1, 0.5), turns a quarter to (0.5, 1), and doubles.
    EXPECT_NEAR(m[0] * 0.75 + m[1] * 0.5 + m[2], 1, 1e-6);
    EXPECT_NEAR(m[3] * 0.75 + m[4] * 0.5 + m[5], 2, 1e-6);
}

}  // namespace
}  // namespace kiln::runtime
