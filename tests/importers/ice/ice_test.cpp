#include <gmock/gmock.h>

#include <random>

#include "formats/scene/scene_pose.h"
#include "tests/support/importing.h"

namespace kiln {
namespace {

const std::map<std::string, std::string> ice_cases = {
    {"ice-plain", "box.zcb"},       {"ice-packed", "bzip2.zcb"},         {"ice-quantised-delta", "boxes.zcb"},
    {"ice-hierarchy", "boxes.zcb"}, {"ice-vertex-colours", "boxes.zcb"}, {"ice-embedded-textures", "box.zcb"},
    {"ice-skin", "body.zcb"},       {"ice-controllers", "sampled.zcb"},
};

}  // namespace

TEST(Ice, EmbeddedPixelsKeepTheirPlaces) {
    const Scene scene = test::import_files(test::case_files("ice-embedded-textures"), "box.zcb").scene;
    ASSERT_EQ(scene.materials.size(), 3);
    for (const Material& material : scene.materials) {
        const Image& image = material.slots.at(0).image.embedded->pixels;
        const auto strongest = [&](std::uint32_t x, std::uint32_t y) {
            const std::array<float, 4> pixel = pixel_at(image, x, y);
            return std::max_element(pixel.begin(), pixel.begin() + 3) - pixel.begin();
        };
        EXPECT_EQ(strongest(0, 0), 0) << material.name;
        EXPECT_EQ(strongest(image.width - 1, 0), 1) << material.name;
        EXPECT_EQ(strongest(0, image.height - 1), 2) << material.name;
    }
}

TEST(Ice, ClipsStartAtTheRestShapeAndThenMove) {
    for (const char* name : {"ice-skin", "ice-controllers"}) {
        const Scene scene = test::import_files(test::case_files(name), ice_cases.at(name)).scene;
        const auto node =
            static_cast<std::size_t>(std::ranges::find(scene.nodes, 0U, &Node::mesh) - scene.nodes.begin());
        const std::vector<Vec3> rest = posed_points(scene, rest_pose(scene), node);
        const auto farthest_move = [&](float seconds) {
            const std::vector<Vec3> posed = posed_points(scene, pose_at(scene, scene.clips.at(0), seconds), node);
            float farthest = 0;
            for (std::size_t i = 0; i < rest.size(); ++i)
                farthest = std::max(farthest, glm::distance(rest[i], posed[i]));
            return farthest;
        };
        EXPECT_LT(farthest_move(0), 1e-4F) << name;
        EXPECT_GT(farthest_move(scene.clips[0].duration()), 0.1F) << name;
    }
}

TEST(Ice, ASkinWithNoPoseSaysWhatToExport) {
    std::string scene = test::case_files("ice-skin").at("body.zcb");
    scene.resize(scene.rfind("MOVECHUNK"));
    const Diagnostic error = test::error_of([&] { test::import_files({{"body.zcb", scene}}, "body.zcb"); });
    EXPECT_EQ(error.code, "no-pose");
}

TEST(Ice, NamesTheFormatsThatItIsNot) {
    const auto message_for = [](const char* contents) {
        return test::error_of([&] { test::import_files({{"a.ice", contents}}, "a.ice"); }).message;
    };
    EXPECT_THAT(message_for("ZCB2...."), testing::HasSubstr("ZCB2"));
    EXPECT_THAT(message_for("// File created by FLEXPORTER"), testing::HasSubstr("text dump"));
}

TEST(Ice, ANodeThatIsItsOwnParentIsALocatedError) {
    test::Files files = test::case_files("ice-plain");
    std::string& bytes = files.at("box.zcb");
    const std::size_t record = bytes.find("MESHCHUNK") + 13;
    const std::size_t id = bytes.find('\0', record) + 1;
    bytes.replace(id + 4, 4, bytes.substr(id, 4));
    const Diagnostic error = test::error_of([&] { test::import_files(files, "box.zcb"); });
    EXPECT_EQ(error.code, "parent-cycle");
    EXPECT_EQ(error.location.offset, record);
}

TEST(Ice, CutsAndDamagedBytesGiveAValidSceneOrAnError) {
    std::mt19937 random(3);
    for (const auto& [name, file] : ice_cases) {
        const test::Files files = test::case_files(name);
        test::expect_survives_every_cut(files, file, file);
        int refused = 0;
        for (int trial = 0; trial < 200; ++trial) {
            test::Files damaged = files;
            damaged.at(file)[random() % files.at(file).size()] = static_cast<char>(trial % 2 == 0 ? 0xFF : random());
            try {
                test::import_files(damaged, file);
            } catch (const Error&) {
                ++refused;
            }
        }
        EXPECT_GT(refused, 0) << name;
    }
}

}  // namespace kiln
