#include <cmath>
#include <numbers>
#include <random>

#include "formats/scene/normals.h"
#include "formats/scene/triangulate.h"
#include "tests/importers/vrml/vrml_testing.h"

namespace kiln::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Imported import_geometry(std::string_view geometry,
                         std::string_view appearance = "texture PixelTexture { image 1 1 1 9 }") {
    return import_vrml97(fmt::format("Shape {{ appearance Appearance {{ {} }} geometry {} }}", appearance, geometry));
}

// A roof of two triangles that meet at a right angle.
std::string roof(std::string_view fields) {
    return fmt::format(
        "IndexedFaceSet {{ coord Coordinate {{ point [ 0 0 0, 1 0 0, 0 1 0, 0 0 1 ] }} coordIndex [ 0 1 2 -1 1 0 3 ] "
        "{} }}",
        fields);
}

// The UVs of the corners at a point, among the faces that look along `facing`.
std::vector<Vec2> uvs_at(const Mesh& mesh, Vec3 point, Vec3 facing) {
    std::vector<Vec2> found;
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
        if (glm::distance(mesh.points[mesh.corners[corner]], point) > 1e-5F) continue;
        if (!mesh.normals.empty() && glm::dot(mesh.normals.values[mesh.normals.indices[corner]], facing) < 0.8F)
            continue;
        found.push_back(mesh.uv_sets.at(0).values[mesh.uv_sets[0].indices[corner]]);
    }
    return found;
}

std::vector<Vec3> all_posed_points(const Scene& scene, const ScenePose& pose) {
    std::vector<Vec3> points;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].mesh == no_index) continue;
        for (const Vec3 point : posed_points(scene, pose, node)) points.push_back(point);
    }
    return points;
}

TEST(Vrml97, ColorsAndNormalsFollowTheIndexRules) {
    const std::vector<std::pair<std::string_view, std::vector<float>>> rows = {
        {"", {0, 1, 2, 1, 0, 3}},
        {"{0}Index [ 3 3 2 -1 0 1 1 ]", {3, 3, 2, 0, 1, 1}},
        {"{0}PerVertex FALSE", {0, 0, 0, 1, 1, 1}},
        {"{0}PerVertex FALSE {0}Index [ 3 2 ]", {3, 3, 3, 2, 2, 2}},
    };
    for (const auto& [fields, expected] : rows) {
        const Mesh mesh =
            import_geometry(
                roof(fmt::format("color Color {{ color [{0}] }} normal Normal {{ vector [{0}] }} {1} {2}",
                                 "0 0 1, .25 0 1, .5 0 1, .75 0 1", fmt::format(fmt::runtime(fields), "color"),
                                 fmt::format(fmt::runtime(fields), "normal"))))
                .scene.meshes.at(0);
        for (std::size_t corner = 0; corner < expected.size(); ++corner) {
            EXPECT_EQ(4 * corner_values(mesh.colors).at(corner).r, expected[corner]) << fields;
            EXPECT_EQ(4 * corner_values(mesh.normals).at(corner).x, expected[corner]) << fields;
        }
    }
}

TEST(Vrml97, CreaseAngleDecidesWhatIsSmooth) {
    const auto first_normal = [](std::string_view fields) {
        Mesh mesh = import_geometry(roof(fields)).scene.meshes.at(0);
        triangulate(mesh);
        generate_normals(mesh);
        return glm::normalize(corner_values(mesh.normals).at(0));
    };
    EXPECT_THAT(first_normal(""), IsAt(Vec3(0, 0, 1)));
    EXPECT_THAT(first_normal("creaseAngle 1.5"), IsAt(Vec3(0, 0, 1)));
    EXPECT_THAT(first_normal("creaseAngle 1.6"), IsAt(glm::normalize(Vec3(0, 1, 1))));
    EXPECT_THAT(first_normal("ccw FALSE"), IsAt(Vec3(0, 0, -1)));
}

TEST(Vrml97, AppearanceRules) {
    const auto material = [](std::string_view appearance, std::string_view fields = "") {
        return import_geometry(roof(fields), appearance).scene.materials.at(0);
    };
    EXPECT_TRUE(material("").unlit);
    EXPECT_EQ(material("").base_color, Vec4(1));
    EXPECT_EQ(material("").sides, Sides::front);
    EXPECT_EQ(material("", "solid FALSE").sides, Sides::both);
    EXPECT_THAT(material("texture ImageTexture { url \"\" }").slots, IsEmpty());

    const std::string red = "material Material { diffuseColor 1 0 0 transparency .5 } ";
    EXPECT_FALSE(material(red).unlit);
    EXPECT_EQ(material(red + "texture PixelTexture { image 1 1 1 0 }").base_color, Vec4(1, 0, 0, 0.5));
    EXPECT_EQ(material(red + "texture PixelTexture { image 1 1 2 0 }").base_color, Vec4(1, 0, 0, 1));
    EXPECT_EQ(material(red + "texture PixelTexture { image 1 1 3 0 }").base_color, Vec4(1, 1, 1, 0.5));
    EXPECT_EQ(material(red, "color Color { color [ 0 1 0 ] } colorPerVertex FALSE").base_color, Vec4(1, 1, 1, 0.5));

    const std::string grey_tga("\0\0\3\0\0\0\0\0\0\0\0\0\1\0\1\0\x8\0\x80", 19);
    const std::string shape = fmt::format(
        "Shape {{ appearance Appearance {{ {} texture ImageTexture {{ url \"file:g.tga\" repeatS FALSE }} }} geometry "
        "Box {{}} }}",
        red);
    const Material grey = import_vrml97(shape, {{"g.tga", grey_tga}}).scene.materials.at(0);
    EXPECT_EQ(grey.base_color, Vec4(1, 0, 0, 0.5));
    EXPECT_EQ(grey.slots.at(0).wrap_u, Wrap::clamp);
    EXPECT_EQ(import_vrml97(shape).scene.materials.at(0).slots.at(0).image.op, ImageOp::missing);
}

TEST(Vrml97, TextureTransformTranslatesThenRotatesThenScales) {
    const Imported imported =
        import_geometry("Box {}",
                        "texture PixelTexture { image 1 1 1 9 } "
                        "textureTransform TextureTransform { translation 1 0 rotation 1.5707963 scale 2 3 }");
    // (1, 0) moves to (2, 0), turns to (0, 2) and stretches to (0, 6).
    EXPECT_THAT(imported.scene.materials.at(0).slots.at(0).uv_transform * Vec3(1, 1 - 0, 1), IsAt(Vec2(0, 1 - 6)));
}

TEST(Vrml97, PrimitivesAreClosedAndFaceOutwards) {
    constexpr double pi = std::numbers::pi;
    const std::vector<std::pair<std::string_view, double>> rows = {{"Box { size 1 2 3 }", 6},
                                                                   {"Sphere { radius 2 }", 32 * pi / 3},
                                                                   {"Cylinder { radius 2 height 3 }", 12 * pi},
                                                                   {"Cone { bottomRadius 2 height 3 }", 4 * pi}};
    for (const auto& [geometry, volume] : rows) {
        const Imported imported = import_geometry(geometry);
        const Mesh& mesh = imported.scene.meshes.at(0);
        EXPECT_NEAR(imported.summary.volume / volume, 0.985, 0.016) << geometry;
        EXPECT_EQ(mesh.points.size() + mesh.face_count(), mesh.corners.size() / 2 + 2) << geometry;
        for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
            ASSERT_GT(glm::dot(mesh.normals.values[mesh.normals.indices[corner]], mesh.points[mesh.corners[corner]]),
                      0);
        }
    }
    EXPECT_NEAR(import_geometry("Cylinder { side FALSE top FALSE }").summary.area, pi, 0.05);
}

TEST(Vrml97, TexturesStandUprightOnPrimitives) {
    const Mesh box = import_geometry("Box {}").scene.meshes.at(0);
    EXPECT_THAT(uvs_at(box, {-1, 1, 1}, {0, 0, 1}), ElementsAre(Vec2(0, 0)));
    EXPECT_THAT(uvs_at(box, {1, 1, 1}, {1, 0, 0}), ElementsAre(Vec2(0, 0)));
    EXPECT_THAT(uvs_at(box, {-1, 1, -1}, {0, 1, 0}), ElementsAre(Vec2(0, 0)));
    EXPECT_THAT(uvs_at(box, {-1, -1, 1}, {0, -1, 0}), ElementsAre(Vec2(0, 0)));
    const Mesh cylinder = import_geometry("Cylinder {}").scene.meshes.at(0);
    EXPECT_THAT(uvs_at(cylinder, {-1, 1, 0}, {-1, 0, 0}), Contains(IsAt(Vec2(0.25, 0))));
    EXPECT_THAT(uvs_at(cylinder, {0, 1, -1}, {0, 1, 0}), Contains(IsAt(Vec2(0.5, 0))));
    const Mesh sphere = import_geometry("Sphere {}").scene.meshes.at(0);
    EXPECT_THAT(uvs_at(sphere, {1, 0, 0}, {1, 0, 0}), Contains(IsAt(Vec2(0.75, 0.5))));
}

TEST(Vrml97, ElevationGridHasUvsAlongXAndZ) {
    const Mesh mesh = import_geometry(
                          "ElevationGrid { xDimension 3 zDimension 2 xSpacing 2 height [ 0 1 2 3 4 5 ] "
                          "color Color { color [ 1 0 0, 0 1 0 ] } colorPerVertex FALSE }")
                          .scene.meshes.at(0);
    EXPECT_THAT(uvs_at(mesh, {2, 4, 1}, {}), Contains(Vec2(0.5, 0)));
    EXPECT_EQ(corner_values(mesh.colors).back(), Vec4(0, 1, 0, 1));
    EXPECT_EQ(
        vrml_error(vrml97_file("Shape { geometry ElevationGrid { xDimension 2000000000 zDimension 2 height 0 } }")),
        "bad-count@2");
}

TEST(Vrml97, ExtrusionsFollowTheirSpines) {
    const auto summary = [](std::string_view fields) {
        return import_geometry(fmt::format("Extrusion {{ {} }}", fields)).summary;
    };
    EXPECT_NEAR(summary("").volume, 4, 1e-4);
    EXPECT_NEAR(summary("ccw FALSE").volume, -4, 1e-4);
    EXPECT_NEAR(summary("spine [ 0 0 0, 0 -3 0 ]").volume, 12, 1e-4);
    EXPECT_NEAR(summary("spine [ 0 0 0, .3 .4 0, .9 1.2 0 ]").volume, 6, 1e-4);
    EXPECT_NEAR(summary("beginCap FALSE endCap FALSE").area, 8, 1e-4);
    EXPECT_NEAR(summary("crossSection [ 0 0, 0 2, 1 2, 1 1, 2 1, 2 0, 0 0 ]").area, 2 * 3 + 8, 1e-4);
    EXPECT_NEAR(summary("spine [ 0 0 0, 0 1 0, 0 1 0, 0 2 0 ] scale [ 2 2, 2 2, 1 1, 1 1 ]").volume, 20, 1e-4);
    EXPECT_THAT(summary("spine [ 0 0 0, 5 0 0 ] scale 2 3").bounds.max, IsAt(Vec3(5, 2, 3)));
    EXPECT_THAT(summary("scale 2 3 orientation 0 1 0 1.5707963").bounds.max, IsAt(Vec3(3, 1, 2)));
    // A square ring: the section lies along each corner's diagonal, so the outer and inner radii are 5 and 3.
    const SceneSummary ring = summary("spine [ 4 0 0, 0 0 4, -4 0 0, 0 0 -4, 4 0 0 ] beginCap FALSE endCap FALSE");
    EXPECT_NEAR(ring.volume, 2 * (2 * 25 - 2 * 9), 1e-3);
    // The bend changes sides, and the frame must not flip there.
    const SceneSummary zigzag = summary("spine [ 0 0 0, 0 9 0, 9 9 0, 9 18 0 ]");
    EXPECT_NEAR(zigzag.volume, 4 * 9 * (1 + 2 * std::sqrt(0.5)), 1e-3);
}

TEST(Vrml97, PrototypesNestShareMeshesAndComeFromOtherFiles) {
    const Imported imported = import_vrml97(
        "EXTERNPROTO Post [ field SFVec3f at ] [ \"urn:none\" \"lib/parts.wrl#Post\" ] "
        "PROTO Fence [ field SFVec3f end 0 0 0 ] { Group { children [ Post {} Post { at IS end } ] } Post { at 0 99 0 "
        "} } "
        "DEF North Fence { end 7 0 0 }",
        {{"lib/parts.wrl",
          vrml97_file("PROTO Paint [ field SFColor tint 0 0 1 ] { Material { diffuseColor IS tint } } "
                      "PROTO Post [ field SFVec3f at 0 0 -2 ] { Transform { translation IS at children Shape { "
                      "appearance Appearance { material Paint {} } geometry Box {} } } } Post { at 0 99 0 }")}});
    EXPECT_EQ(imported.summary.triangles, 24U);
    EXPECT_EQ(imported.summary.stored_triangles, 12U);
    EXPECT_THAT(imported.summary.bounds.min, IsAt(Vec3(-1, -1, -3)));
    EXPECT_THAT(imported.summary.bounds.max, IsAt(Vec3(8, 1, 1)));
    EXPECT_EQ(imported.scene.materials.at(0).base_color, Vec4(0, 0, 1, 1));
    EXPECT_EQ(imported.scene.nodes.at(0).name, "North");
    EXPECT_THAT(vrml_warnings(imported), IsEmpty());
}

TEST(Vrml97, AnAnimatedTransformMatchesAStillOneWithTheSameFields) {
    std::mt19937 random(5);
    const auto number = [&] { return static_cast<int>(random() % 400) / 100.0 - 1.995; };
    const auto vector = [&] { return fmt::format("{:.3f} {:.3f} {:.3f}", number(), number(), number()); };
    const auto turn = [&] { return fmt::format("{} {:.3f}", vector(), number()); };
    for (unsigned trial = 0; trial < 64; ++trial) {
        const std::string rest =
            fmt::format("translation {} rotation {} scale {} center {} scaleOrientation {}", vector(), turn(), vector(),
                        trial & 8 ? vector() : "0 0 0", trial & 16 ? turn() : "0 0 1 0");
        std::string routes = "DEF Clock TimeSensor { cycleInterval 4 } ";
        std::string reached;
        const auto drive = [&](std::string_view field, std::string_view kind, const std::string& value) {
            routes += fmt::format(
                "DEF I {}Interpolator {{ key [ 0 .5 ] keyValue [ {} {} ] }} "
                "ROUTE Clock.fraction_changed TO I.set_fraction ROUTE I.value_changed TO T.{} ",
                kind, field == "rotation" ? turn() : vector(), value, field);
            reached += fmt::format("{} {} ", field, value);
        };
        if (trial & 1) drive("translation", "Position", vector());
        if (trial & 2) drive("scale", "Position", vector());
        if (trial & 4 || reached.empty()) drive("rotation", "Orientation", turn());
        const auto read = [&](std::string_view fields, std::string_view after) {
            return import_vrml97(fmt::format("Transform {{ translation 1 2 3 children DEF T Transform {{ {} {} "
                                             "children Shape {{ geometry Box {{}} }} }} }} {}",
                                             rest, fields, after))
                .scene;
        };
        const Scene moving = read("", routes);
        const auto expect_like = [&](const ScenePose& pose, const Scene& still) {
            const std::vector<Vec3> expected = all_posed_points(still, rest_pose(still));
            const std::vector<Vec3> points = all_posed_points(moving, pose);
            ASSERT_EQ(points.size(), 8U);
            for (std::size_t i = 0; i < 8; ++i) ASSERT_THAT(points[i], IsAt(expected[i])) << trial;
        };
        expect_like(rest_pose(moving), read("", ""));
        expect_like(pose_at(moving, moving.clips.at(0), 2), read(reached, ""));
    }
}

TEST(Vrml97, ANamedTransformKeepsItsOriginAndCenter) {
    const Scene scene = import_vrml97(
                            "DEF Door Transform { translation 1 0 0 center 0 0 2 children "
                            "Transform { translation 5 0 0 children Shape { geometry Box {} } } }")
                            .scene;
    EXPECT_EQ(scene.nodes.at(0).transform[3], Vec4(1, 0, 0, 1));
    EXPECT_EQ(scene.nodes[0].pivot, Vec3(0, 0, 2));
}

TEST(Vrml97, RoutesReachEveryUseAndPassThroughPrototypes) {
    const Imported imported = import_vrml97(
        "PROTO Lift [ eventIn SFFloat set_phase ] { DEF Cab Transform { children Shape { geometry Box {} } } "
        "  DEF Path PositionInterpolator { set_fraction IS set_phase key [ 0 .25 1 ] keyValue [ 0 0 0, 0 8 0, 0 0 0 ] "
        "} "
        "  ROUTE Path.value_changed TO Cab.set_translation } "
        "DEF Lift.1 Lift {} USE Lift.1 Lift {} DEF Clock TimeSensor { cycleInterval 1 loop TRUE } "
        "ROUTE Clock . fraction_changed TO Lift.1.set_phase");
    const Clip& clip = imported.scene.clips.at(0);
    EXPECT_EQ(clip.name, "Clock");
    EXPECT_TRUE(clip.loops);
    EXPECT_FLOAT_EQ(clip.duration(), 1);
    EXPECT_EQ((clip.frame_count - 1) % 4, 0U);
    const std::vector<Vec3> points = all_posed_points(imported.scene, pose_at(imported.scene, clip, 0.125F));
    ASSERT_EQ(points.size(), 24U);
    EXPECT_THAT((std::vector{points[0].y, points[8].y, points[16].y}), ElementsAre(3, 3, -1));
}

TEST(Vrml97, CoordinateInterpolatorsBecomeFrames) {
    const Imported imported = import_vrml97(
        "Shape { geometry IndexedFaceSet { coord DEF P Coordinate { point [ 9 9 9, 0 0 0, 1 0 0, 0 1 0 ] } coordIndex "
        "[ 1 2 3 ] } } "
        "DEF C TimeSensor { cycleInterval 2 } "
        "DEF M CoordinateInterpolator { key [ 0 1 ] keyValue [ 9 9 9, 0 0 0, 1 0 0, 0 1 0, 9 9 9, 0 0 0, 1 0 0, 0 5 0 "
        "] } "
        "ROUTE C.fraction_changed TO M.set_fraction ROUTE M.value_changed TO P.set_point");
    const Scene& scene = imported.scene;
    EXPECT_FALSE(scene.clips.at(0).loops);
    EXPECT_THAT(all_posed_points(scene, pose_at(scene, scene.clips[0], 1)),
                ElementsAre(Vec3(0), Vec3(1, 0, 0), Vec3(0, 3, 0)));
}

TEST(Vrml97, EachDroppedKindGetsOneCountedWarning) {
    const Imported imported = import_vrml97(
        "WorldInfo {} DEF A Shape { geometry IndexedLineSet { coord DEF P Coordinate { point [ 0 0 0, 1 0 0, 0 1 0 ] } "
        "} } USE A "
        "Shape { geometry IndexedLineSet {} } DEF Touch TouchSensor {} DEF Clock TimeSensor {} "
        "LOD { level [ Shape { geometry IndexedFaceSet { coord USE P coordIndex [ 0 1 2 ] glow 1 } } Group {} Group {} "
        "] } "
        "Switch { choice [ Group {} USE A ] } ROUTE Touch.touchTime TO Clock.startTime");
    EXPECT_EQ(imported.summary.triangles, 1U);
    EXPECT_THAT(vrml_warnings(imported),
                ElementsAre(HasSubstr("IndexedLineSet nodes; left out (2 times)"), HasSubstr("TouchSensor nodes"),
                            HasSubstr("'glow' fields of IndexedFaceSet"), HasSubstr("LOD nodes; left out (2 times)"),
                            testing::EndsWith("not chosen; left out"), HasSubstr("routes")));
}

}  // namespace
}  // namespace kiln::test
