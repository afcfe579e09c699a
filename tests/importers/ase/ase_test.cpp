#include <gmock/gmock.h>

#include "formats/base/strings.h"
#include "formats/scene/scene_pose.h"
#include "formats/scene/transform.h"
#include "tests/support/importing.h"

namespace kiln {
namespace {

const std::string quarter_turn_about_x = "*NODE_TM { *TM_ROW0 1 0 0 *TM_ROW1 0 0 1 *TM_ROW2 0 -1 0 *TM_ROW3 0 0 0 }";

// A triangle facing +Z, at height `z` in the world.
std::string ase_mesh(const std::string& more = "", int z = 0) {
    return fmt::format(
        "*MESH {{ *MESH_VERTEX_LIST {{ *MESH_VERTEX 0 0 0 {0} *MESH_VERTEX 1 1 0 {0} *MESH_VERTEX 2 0 1 {0} }}\n"
        "*MESH_FACE_LIST {{ *MESH_FACE 0: A: 0 B: 1 C: 2 *MESH_SMOOTHING 1,32 }} {1} }}",
        z, more);
}

std::string ase_object(const std::string& body, const std::string& name = "A") {
    return fmt::format("*GEOMOBJECT {{ *NODE_NAME \"{}\" {} }}\n", name, body);
}

test::Imported import_ase_text(const std::string& text) {
    return test::import_files({{"m.ase", "*3DSMAX_ASCIIEXPORT 200\n" + text}, {"a.png", ""}}, "m.ase");
}

Vec3 ase_point_at(const Scene& scene, float seconds, std::size_t node, std::size_t point) {
    return posed_points(scene, pose_at(scene, scene.clips.at(0), seconds), node).at(point);
}

void expect_close(Vec3 actual, Vec3 expected) {
    EXPECT_LT(glm::distance(actual, expected), 1e-4F) << actual.x << " " << actual.y << " " << actual.z;
}

}  // namespace

TEST(Ase, NormalsAreReadInWhicheverSpaceFitsTheFaces) {
    const auto import_with = [](const char* normal) {
        return import_ase_text(ase_object(
            quarter_turn_about_x + ase_mesh(fmt::format("*MESH_NORMALS {{ *MESH_FACENORMAL 0 {0} *MESH_VERTEXNORMAL 0 "
                                                        "{0} *MESH_VERTEXNORMAL 2 {0} *MESH_VERTEXNORMAL 1 {0} }}",
                                                        normal))));
    };
    for (const char* normal : {"0.6 0.8 0", "0.6 0 0.8"}) {
        const Mesh mesh = import_with(normal).scene.meshes.at(0);
        expect_close(mesh.normals.values.at(mesh.normals.indices.at(1)), {0.6F, 0.8F, 0});
    }
    EXPECT_TRUE(import_with("1 0 0").diagnostics.has("bad-normals"));
    EXPECT_TRUE(import_with("1.#QNAN 0 0").diagnostics.has("bad-number"));
}

TEST(Ase, KeepsSmoothingAndEveryMappingChannel) {
    const std::string uvs = "*MESH_TVERTLIST {{ *MESH_TVERT 0 {} 0.25 0 }} *MESH_TFACELIST {{ *MESH_TFACE 0 0 0 0 }}";
    const Mesh mesh =
        import_ase_text(ase_object(ase_mesh(fmt::format(fmt::runtime(uvs), 1) + " *MESH_MAPPINGCHANNEL 2 { " +
                                            fmt::format(fmt::runtime(uvs), 2) + " }")))
            .scene.meshes.at(0);
    EXPECT_EQ(mesh.face_smoothing.at(0), 0x80000001);
    EXPECT_EQ(mesh.uv_sets.at(0).values.at(0), Vec2(1, 0.75));
    EXPECT_EQ(mesh.uv_sets.at(1).values.at(0), Vec2(2, 0.75));
}

TEST(Ase, MapsTileThenOffsetThenTurn) {
    const Material material =
        import_ase_text(R"(*MATERIAL_LIST { *MATERIAL 0 { *MATERIAL_DIFFUSE 1 0 0 *MATERIAL_TRANSPARENCY 0.25
        *MAP_DIFFUSE { *MAP_GENERIC { *BITMAP "C:\maps\A.PNG" *UVW_U_TILING 2 *UVW_V_TILING 3 *UVW_U_OFFSET 0.5 *UVW_V_OFFSET 1 *UVW_ANGLE 1.5707963 } } } })" +
                        ase_object(ase_mesh() + "*MATERIAL_REF 0"))
            .scene.materials.at(0);
    EXPECT_EQ(material.slots.at(0).image.name, "a.png");
    EXPECT_EQ(material.base_color, Vec4(1, 1, 1, 0.75));
    expect_close(Vec3(material.slots[0].uv_transform * Vec3(1, 1, 1), 0), {4, -1.5, 0});
}

TEST(Ase, RotationKeysAreClockwiseStepsAppliedAfterTheLast) {
    const Scene scene = import_ase_text(ase_object(ase_mesh() + R"(*TM_ANIMATION { *NODE_NAME "A" *CONTROL_ROT_TRACK {
        *CONTROL_ROT_SAMPLE 0 0 0 1 1.5707963 *CONTROL_ROT_SAMPLE 4800 1 0 0 1.5707963 } })"))
                            .scene;
    EXPECT_EQ(scene.clips.at(0).frame_count, 31);
    expect_close(ase_point_at(scene, 0, 0, 1), {0, -1, 0});
    expect_close(ase_point_at(scene, 1, 0, 1), {0, 0, 1});
}

TEST(Ase, AKeyedWholeTurnGoesAllTheWayRound) {
    const Scene scene = import_ase_text(ase_object(ase_mesh() + R"(*TM_ANIMATION { *CONTROL_ROT_TCB {
        *CONTROL_TCB_ROT_KEY 0 0 0 1 0 0 0 0 0 0 *CONTROL_TCB_ROT_KEY 4800 0 0 1 6.2831853 0 0 0 0 0 } })"))
                            .scene;
    expect_close(ase_point_at(scene, 0.25F, 0, 1), {0, -1, 0});
    expect_close(ase_point_at(scene, 0.5F, 0, 1), {-1, 0, 0});
}

TEST(Ase, AMirroredNodeKeepsItsPlaceUnderMaxsRotationKeys) {
    // Mirrored in x is, to Max, a scale of -1 and a half turn about x.
    const Scene scene =
        import_ase_text(ase_object("*NODE_TM { *TM_ROW0 -1 0 0 }" + ase_mesh("", 2) +
                                   "*TM_ANIMATION { *CONTROL_ROT_TRACK { *CONTROL_ROT_SAMPLE 0 1 0 0 3.14159265 } }"))
            .scene;
    expect_close(ase_point_at(scene, 0, 0, 1), {1, 0, 2});
}

TEST(Ase, MeshFramesAreInTheWorldEvenWhenTheNodeMoves) {
    const Scene scene =
        import_ase_text(
            ase_object(
                ase_mesh() +
                "*TM_ANIMATION { *CONTROL_POS_TRACK { *CONTROL_POS_SAMPLE 0 0 0 0 *CONTROL_POS_SAMPLE 4800 0 0 3 } }"
                "*MESH_ANIMATION {" +
                ase_mesh("*TIMEVALUE 0") + ase_mesh("*TIMEVALUE 4800", 5) + "}"))
            .scene;
    expect_close(ase_point_at(scene, 1, 0, 1), {1, 0, 5});
}

TEST(Ase, BothSkinExtensionsFollowTheirBones) {
    const std::string bone = R"(*HELPEROBJECT { *NODE_NAME "Bone" *NODE_TM { *TM_ROW3 0 0 1 }
        *TM_ANIMATION { *CONTROL_POS_TRACK { *CONTROL_POS_SAMPLE 0 0 0 1 *CONTROL_POS_SAMPLE 4800 0 0 5 } } }
        *HELPEROBJECT { *NODE_NAME "Still" })";
    const std::string weights =
        R"(*MESH_WEIGHTS { *MESH_BONE_LIST { *MESH_BONE_NAME 0 "Bone" *MESH_BONE_NAME 1 "Still" }
        *MESH_BONE_VERTEX_LIST { *MESH_BONE_VERTEX 0 0 0 0 1 1 -1 0 *MESH_BONE_VERTEX 1 0 0 0 0 0.25 1 0.75 *MESH_BONE_VERTEX 2 0 0 0 0 1 } })";
    const std::string soft = R"(*MESH_SOFTSKINVERTS { A 3 1 "Still" 1 2 "Bone" 0.25 "Still" 0.75 1 "Bone" 1 })";
    for (const std::string& skinned :
         {ase_object(quarter_turn_about_x + ase_mesh(weights)), ase_object(ase_mesh()) + soft}) {
        const Scene scene = import_ase_text(bone + skinned).scene;
        expect_close(ase_point_at(scene, 1, 2, 1), {1, 0, 1});
        expect_close(ase_point_at(scene, 1, 2, 2), {0, 1, 4});
    }
}

TEST(Ase, ALoopOfParentsIsReportedAndMovesNothing) {
    const test::Imported model =
        import_ase_text(ase_object("*NODE_PARENT \"B\"" + quarter_turn_about_x + ase_mesh("", 2)) +
                        ase_object("*NODE_PARENT \"A\"", "B"));
    EXPECT_TRUE(model.diagnostics.has("parent-cycle"));
    expect_close(model.summary.bounds.max, {1, 1, 2});
}

TEST(Ase, LongListsReadTheSameWithAndWithoutTheLexer) {
    constexpr int count = 6000;
    std::string points;
    std::string faces;
    std::string normals;
    for (int i = 0; i < count; ++i) {
        points += fmt::format("*MESH_VERTEX {}\t{}.5\t{}\t0.0000\r\n", count - 1 - i, i / 2, -(i % 2));
        faces += fmt::format("*MESH_FACE {0}: A: {0} B: {1} C: {2} AB: 1 *MESH_SMOOTHING 1,{3} *MESH_MTLID 0\r\n", i,
                             (i + 1) % count, (i + 2) % count, i % 32);
        normals +=
            fmt::format("*MESH_FACENORMAL {0} 0 0 1\r\n*MESH_VERTEXNORMAL {0} 0 0.5 {1}\r\n", i, i % 2 == 0 ? 1 : -1);
    }
    const std::string text = ase_object("*MESH { *MESH_VERTEX_LIST {" + points + "} *MESH_FACE_LIST {" + faces +
                                        "} *MESH_NORMALS {" + normals + "} }");
    const Mesh plain = import_ase_text(text).scene.meshes.at(0);
    const Mesh lexed = import_ase_text(to_lower(text)).scene.meshes.at(0);  // the plain path knows only capitals
    EXPECT_EQ(plain.points.at(0), Vec3(2999.5, -1, 0));
    EXPECT_EQ(plain.normals.values.size(), count);
    EXPECT_TRUE(plain.points == lexed.points && plain.corners == lexed.corners &&
                plain.face_smoothing == lexed.face_smoothing);
    EXPECT_TRUE(plain.normals.values == lexed.normals.values && plain.normals.indices == lexed.normals.indices);
}

TEST(Ase, DamageGivesALocatedError) {
    std::string nested;
    for (int i = 0; i < 100000; ++i) nested += "*GROUP \"g\" {";
    for (const auto& [text, code] : std::map<std::string, std::string>{
             {ase_object(ase_mesh("*MESH_NUMFACES 2000000000")), "cut-short"},
             {ase_object(ase_mesh("*MESH_FACE_LIST { *MESH_FACE 1: A: 0 B: 1 C: 3 }")), "bad-index"},
             {nested, "past-limit"}}) {
        const Diagnostic error = test::error_of([&source = text] { import_ase_text(source); });
        EXPECT_EQ(error.code, code);
        EXPECT_GE(error.location.line, 2);
    }
    test::expect_survives_every_cut(test::case_files("ase-doom3-bitmap"), "box.ase", "box.ase");
}

}  // namespace kiln
