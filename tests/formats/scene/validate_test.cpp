#include "formats/scene/validate.h"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/importing.h"

namespace kiln {

TEST(Validate, RefusesEachKindOfFault) {
    const Scene sound{
        .nodes = {{.mesh = 0}},
        .meshes = {{.points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .corners = {0, 1, 2}, .face_materials = {0}}},
        .materials = {{}}};
    validate(sound, {"m"});
    const std::vector<void (*)(Scene&)> faults = {
        [](Scene& scene) { scene.meshes[0].corners[1] = 3; },
        [](Scene& scene) { scene.meshes[0].corners[1] = no_index; },
        [](Scene& scene) { scene.meshes[0].corners.push_back(0); },
        [](Scene& scene) { scene.meshes[0].points[0].y = std::nanf(""); },
        [](Scene& scene) { scene.meshes[0].face_materials[0] = 1; },
        [](Scene& scene) { scene.meshes[0].normals.indices = {0, 0, 0}; },
        [](Scene& scene) { scene.meshes[0].weights = {{1, 1, 1}, {{0, 1}}}; },
        [](Scene& scene) { scene.meshes[0].frames.emplace_back(); },
        [](Scene& scene) { scene.nodes[0].parent = 0; },
        [](Scene& scene) { scene.nodes[0].mesh = 1; },
        [](Scene& scene) { scene.nodes[0].transform[3].x = INFINITY; },
        [](Scene& scene) { scene.skins.push_back({{0}, {}}); },
        [](Scene& scene) { scene.clips.push_back({.frame_rate = 0}); },
        [](Scene& scene) { scene.clips.push_back({.node_tracks = {{0, {{1, 0}, {Vec3(0), Vec3(0)}}}}}); },
        [](Scene& scene) { scene.clips.push_back({.events = {{1, "late"}}}); },
        [](Scene& scene) { scene.materials[0].layers.push_back({.condition = {{TimeOp::add}}}); },
    };
    for (std::size_t i = 0; i < faults.size(); ++i) {
        Scene scene = sound;
        faults[i](scene);
        EXPECT_EQ(test::error_of([&] { validate(scene, {"m"}); }).code, "invalid-model") << "fault " << i;
    }
}

}  // namespace kiln
