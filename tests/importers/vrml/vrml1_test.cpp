#include "formats/scene/transform.h"
#include "tests/importers/vrml/vrml_testing.h"

namespace kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Two triangles, with `properties` before them and `indices` among their fields.
std::string vrml1_square(std::string_view properties, std::string_view indices = "") {
    return fmt::format(
        "Coordinate3 {{ point [ 0 0 0, 2 0 0, 2 1 0, 0 1 0 ] }} {} IndexedFaceSet {{ coordIndex [ 0 1 2 -1 0 2 3 ] {} "
        "}}",
        properties, indices);
}

// The red of each corner, from its material and its vertex colour.
std::vector<float> corner_reds(const Scene& scene) {
    const Mesh& mesh = scene.meshes.at(0);
    std::vector<float> reds;
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
        const float vertex = mesh.colors.empty() ? 1 : mesh.colors.values[mesh.colors.indices[corner]].r;
        reds.push_back(8 * vertex * scene.materials[mesh.face_materials[corner / 3]].base_color.r);
    }
    return reds;
}

TEST(Vrml1, MaterialsAndNormalsFollowEveryBinding) {
    struct Row {
        std::string_view binding;
        int entries;
        std::string_view indices;
        std::vector<float> expected;
    };
    const std::vector<Row> rows = {
        {"OVERALL", 4, "-1", {0, 0, 0, 0, 0, 0}},
        {"PER_FACE", 4, "3 2", {0, 0, 0, 1, 1, 1}},
        {"PER_PART", 4, "-1", {0, 0, 0, 1, 1, 1}},
        {"PER_FACE_INDEXED", 4, "3 2", {3, 3, 3, 2, 2, 2}},
        {"PER_PART_INDEXED", 4, "3 -1 2 -1", {3, 3, 3, 2, 2, 2}},
        {"PER_VERTEX", 4, "-1", {0, 1, 2, 0, 2, 3}},
        {"PER_VERTEX", 6, "-1", {0, 1, 2, 3, 4, 5}},
        {"PER_VERTEX_INDEXED", 4, "-1", {0, 1, 2, 0, 2, 3}},
        {"PER_VERTEX_INDEXED", 4, "3 2 1 -1 1 1 0", {3, 2, 1, 1, 1, 0}},
        {"PER_VERTEX_INDEXED", 4, "3 2 1 1 1 0", {3, 2, 1, 1, 1, 0}},
    };
    for (const Row& row : rows) {
        SCOPED_TRACE(fmt::format("{} [{}]", row.binding, row.indices));
        std::string list;
        for (int i = 0; i < row.entries; ++i) list += fmt::format("{} 0 1, ", i / 8.0);
        const Imported imported =
            import_vrml1(vrml1_square(fmt::format("Material {{ diffuseColor [{0}] }} Normal {{ vector [{0}] }} "
                                                  "MaterialBinding {{ value {1} }} NormalBinding {{ value {1} }}",
                                                  list, row.binding),
                                      fmt::format("materialIndex [{0}] normalIndex [{0}]", row.indices)));
        EXPECT_EQ(corner_reds(imported.scene), row.expected);
        std::vector<float> normals;
        for (const Vec3 normal : corner_values(imported.scene.meshes[0].normals)) normals.push_back(8 * normal.x);
        EXPECT_EQ(normals, row.expected);
        EXPECT_THAT(vrml_warnings(imported), IsEmpty());
    }
}

TEST(Vrml1, ManyFaceColorsBecomeVertexColors) {
    std::string colors;
    std::string faces;
    for (int i = 0; i < 32; ++i) {
        colors += fmt::format("{} 0 0,", i / 32.0);
        faces += "0 1 2 -1 ";
    }
    const Scene scene =
        import_vrml1(fmt::format("Coordinate3 {{ point [ 0 0 0, 1 0 0, 0 1 0 ] }} "
                                 "Material {{ diffuseColor [{}] }} MaterialBinding {{ value PER_FACE }} "
                                 "IndexedFaceSet {{ coordIndex [{}] }}",
                                 colors, faces))
            .scene;
    ASSERT_EQ(scene.materials.size(), 1U);
    EXPECT_FALSE(scene.materials[0].unlit);
    EXPECT_EQ(corner_reds(scene).at(3 * 20 + 1), 5);
}

TEST(Vrml1, RadiosityIsUnlitVertexColor) {
    const auto read = [](std::string_view fields, std::string_view more = "") {
        return import_vrml1(vrml1_square(fmt::format("MaterialBinding {{ value PER_VERTEX_INDEXED }} {} "
                                                     "Material {{ {} [ 0 0 0, .25 0 0, .5 0 0, 1 0 0 ] }}",
                                                     more, fields)))
            .scene;
    };
    for (const std::string_view fields : {"ambientColor [] diffuseColor [] specularColor [] emissiveColor",
                                          "diffuseColor 0 0 0 emissiveColor", "emissiveColor", "diffuseColor"}) {
        const Scene scene = read(fields);
        EXPECT_THAT(corner_reds(scene), ElementsAre(0, 2, 4, 0, 4, 8)) << fields;
        EXPECT_TRUE(scene.materials[0].unlit) << fields;
        EXPECT_EQ(scene.materials[0].emissive, Vec3(0)) << fields;
    }
    EXPECT_FALSE(read("diffuseColor", "PointLight {}").materials[0].unlit);
    EXPECT_TRUE(read("diffuseColor", "PointLight {} LightModel { model BASE_COLOR }").materials[0].unlit);
}

TEST(Vrml1, AMaterialReplacesTheLastAndShortListsRepeat) {
    const Scene scene =
        import_vrml1(vrml1_square("Material { specularColor 1 1 1 } MaterialBinding { value PER_FACE } "
                                  "Material { diffuseColor [ 1 0 0, 0 1 0 ] transparency .25 shininess .5 }"))
            .scene;
    const Material& second = scene.materials[scene.meshes[0].face_materials[1]];
    EXPECT_EQ(second.base_color, Vec4(0, 1, 0, 0.75));
    EXPECT_EQ(second.specular, Vec3(0));
    EXPECT_EQ(second.shininess, 64);
}

TEST(Vrml1, ShapeHintsSetSidesWindingAndCreases) {
    const Scene plain = import_vrml1(vrml1_square("")).scene;
    EXPECT_EQ(plain.materials[0].sides, Sides::both);
    EXPECT_EQ(plain.meshes[0].crease_angle, 0.5F);
    EXPECT_EQ(import_vrml1(vrml1_square("ShapeHints { shapeType SOLID }")).scene.materials[0].sides, Sides::both);
    const Scene hinted =
        import_vrml1(vrml1_square("ShapeHints { vertexOrdering CLOCKWISE shapeType SOLID creaseAngle 1 }")).scene;
    EXPECT_EQ(hinted.materials[0].sides, Sides::front);
    EXPECT_EQ(hinted.meshes[0].crease_angle, 1);
    EXPECT_THAT(hinted.meshes[0].corners, ElementsAre(0, 2, 1, 0, 3, 2));
}

TEST(Vrml1, ImagesAndUvsStartAtTheBottom) {
    const Scene scene = import_vrml1(vrml1_square("Texture2 { image 1 2 4 0xFF000080 0x0000FFFF wrapT CLAMP } "
                                                  "TextureCoordinate2 { point [ 0 0, 1 .25 ] }",
                                                  "textureCoordIndex [ 0 1 1 -1 0 0 1 ]"))
                            .scene;
    const TextureUse& use = scene.materials[0].slots.at(0);
    EXPECT_THAT(use.image.embedded->pixels.samples, ElementsAre(0, 0, 255, 255, 255, 0, 0, 128));
    EXPECT_EQ(use.wrap_u, Wrap::repeat);
    EXPECT_EQ(use.wrap_v, Wrap::clamp);
    const std::vector<Vec2> uvs = corner_values(scene.meshes[0].uv_sets.at(0));
    EXPECT_EQ(uvs[0], Vec2(0, 1));
    EXPECT_EQ(uvs[1], Vec2(1, 0.75));
}

TEST(Vrml1, MissingUvsAreProjectedAndTextureTransformsAccumulate) {
    const Scene scene =
        import_vrml1(vrml1_square("Texture2 { image 1 1 1 9 } Texture2Transform { translation 5 0 } "
                                  "Texture2Transform { scaleFactor 2 1 rotation 1.5707963 center 1 0 }"))
            .scene;
    EXPECT_THAT(corner_values(scene.meshes[0].uv_sets.at(0))[2], IsAt(Vec2(1, 0.5)));
    // (2, 0) is 1 from the centre: stretched to 2, turned to (1, 2), moved to (6, 2).
    EXPECT_THAT(scene.materials[0].slots[0].uv_transform * Vec3(2, 1 - 0, 1), IsAt(Vec2(6, 1 - 2)));
}

TEST(Vrml1, UseSharesAMeshOnlyInTheSameState) {
    const Imported imported = import_vrml1(
        "DEF Block Cube {} Translation { translation 5 0 0 } USE Block Scale { scaleFactor -1 1 1 } USE Block "
        "Material { diffuseColor 1 0 0 } USE Block");
    EXPECT_EQ(imported.summary.triangles, 48U);
    EXPECT_EQ(imported.summary.stored_triangles, 24U);
    EXPECT_NEAR(imported.summary.volume, 32, 1e-4);
}

TEST(Vrml1, NamedGroupsLeakStateAsOthersDo) {
    const Imported imported = import_vrml1(
        "Translation { translation 1 0 0 } DEF G Group { Scale { scaleFactor 2 2 2 } } "
        "DEF S Switch { whichChild -3 Translation { translation 1 0 0 } Translation { translation 0 1 0 } } "
        "DEF T TransformSeparator { Translation { translation 9 9 9 } Material { diffuseColor 0 0 1 } } "
        "WWWAnchor { name \"elsewhere\" Translation { translation 9 9 9 } } Cube {}");
    EXPECT_THAT(imported.summary.bounds.min, IsAt(Vec3(1, 0, -2)));
    EXPECT_THAT(imported.summary.bounds.max, IsAt(Vec3(5, 4, 2)));
    EXPECT_EQ(imported.scene.materials.at(0).base_color, Vec4(0, 0, 1, 1));
}

TEST(Vrml1, InlinesStartFromTheCurrentStateAndMayBeOfEitherVersion) {
    const Imported imported = import_vrml1(
        "Material { diffuseColor 0 1 0 } Translation { translation 0 4 0 } WWWInline { name \"PARTS\\old.wrl\" } "
        "WWWInline { name \"http://example.invalid/new.wrl?x=1\" } WWWInline { name \"gone/a.wrl\" }",
        {{"parts/old.wrl", vrml1_file("Cube {} Translation { translation 0 90 0 }")},
         {"new.wrl", vrml97_file("Shape { geometry Box { size 2 6 2 } }")}});
    EXPECT_EQ(imported.scene.materials.at(0).base_color, Vec4(0, 1, 0, 1));
    EXPECT_EQ(imported.summary.triangles, 24U);
    EXPECT_THAT(imported.summary.bounds.max, IsAt(Vec3(1, 7, 1)));
    EXPECT_THAT(vrml_warnings(imported), ElementsAre(HasSubstr("no file 'gone/a.wrl'")));
}

TEST(Vrml1, PartsOfPrimitivesAreChosenAndColored) {
    const Imported imported = import_vrml1(
        "Material { diffuseColor [ 1 0 0, 0 1 0, 0 0 1 ] } MaterialBinding { value PER_PART } "
        "Cylinder { parts ( TOP|BOTTOM ) }");
    const Mesh& mesh = imported.scene.meshes.at(0);
    ASSERT_EQ(mesh.face_count(), 2U);
    EXPECT_EQ(mesh.points[mesh.corners[0]].y, 1);
    EXPECT_EQ(imported.scene.materials[mesh.face_materials[0]].base_color, Vec4(0, 1, 0, 1));
    EXPECT_EQ(imported.scene.materials[mesh.face_materials[1]].base_color, Vec4(0, 0, 1, 1));
}

TEST(Vrml1, ObjectsAreNamedByDefOrElseByTexture) {
    const Scene scene = import_vrml1(
                            "DEF Room Separator { DEF Seat#2 Separator { Texture2 { filename oak.tga } Cube {} } "
                            "Separator { Texture2 { filename \"C:\\maps\\couch.tga\" } Cube {} } USE Seat#2 }")
                            .scene;
    std::vector<std::string> names;
    for (const Node& node : scene.nodes) names.push_back(node.name + (node.mesh == no_index ? "" : "*"));
    EXPECT_THAT(names, ElementsAre("Room", "Seat#2*", "couch*", "Seat#2*"));
}

TEST(Vrml1, CamerasAndLightsArePlaced) {
    const Scene scene =
        import_vrml1(
            "Translation { translation 1 0 0 } PerspectiveCamera { position 0 2 0 heightAngle 1 } "
            "SpotLight { location 0 0 3 direction 0 -2 0 cutOffAngle .5 color 1 0 0 } PointLight { on FALSE }")
            .scene;
    ASSERT_EQ(scene.nodes.size(), 2U);
    EXPECT_THAT(Vec3(scene.nodes[0].transform[3]), IsAt(Vec3(1, 2, 0)));
    EXPECT_EQ(scene.cameras.at(0).vertical_fov, 1);
    EXPECT_THAT(transform_point(scene.nodes[1].transform, {0, 0, -1}), IsAt(Vec3(1, -1, 3)));
    EXPECT_EQ(scene.lights.at(0).outer_angle, 0.5F);
}

const std::string light_map_base = vrml1_file(
    "Texture2 { filename \"oak.tga\" } Coordinate3 { point [ 0 0 0, 1 0 0, 0 1 0 ] } "
    "DEF Tile IndexedFaceSet { coordIndex [ 0 1 2 ] } Translation { translation 0 0 1 } USE Tile");

// The base's two triangles in the other order, as one set, starting at other corners and rounded differently.
std::string light_map_file(std::string_view faces) {
    return vrml1_file(fmt::format(
        "Texture2 {{ filename \"light.tga\" }} Coordinate3 {{ point [ 0 0 0, 1.00001 0 0, 0 1 0, 0 0 1, 1 0 1, 0 1 1 ] "
        "}} "
        "TextureCoordinate2 {{ point [ 0 1, 1 1, 2 1, 3 1, 4 1, 5 1 ] }} IndexedFaceSet {{ coordIndex [ {} ] }}",
        faces));
}

TEST(VrmlLightMaps, ComeFromTheFacesInTheSamePlaces) {
    const Files files = {{"b.wrl", light_map_file("4 5 3 -1 2 0 1")}, {"oak.tga", ""}, {"light.tga", ""}};
    const Scene scene = import_vrml_text(light_map_base, files, {.lightmap_from = "b.wrl"}).scene;
    ASSERT_EQ(scene.meshes.size(), 2U);
    EXPECT_THAT(corner_values(scene.meshes[scene.nodes[0].mesh].uv_sets.at(1)),
                ElementsAre(Vec2(0, 0), Vec2(1, 0), Vec2(2, 0)));
    EXPECT_THAT(corner_values(scene.meshes[scene.nodes[1].mesh].uv_sets.at(1)),
                ElementsAre(Vec2(3, 0), Vec2(4, 0), Vec2(5, 0)));
    ASSERT_EQ(scene.materials.size(), 1U);
    EXPECT_TRUE(scene.materials[0].unlit);
    EXPECT_EQ(find_slot(scene.materials[0], TextureRole::base_color)->image.name, "oak.tga");
    EXPECT_EQ(find_slot(scene.materials[0], TextureRole::lightmap)->image.name, "light.tga");
    EXPECT_EQ(find_slot(scene.materials[0], TextureRole::lightmap)->uv_set, 1U);
}

TEST(VrmlLightMaps, RefuseOtherGeometry) {
    for (const std::string& other : {light_map_file("0 1 2"), light_map_file("0 1 2 -1 3 4 2"),
                                     light_map_file("0 1 2 -1 3 5 4"), vrml1_file("Cube {}")}) {
        EXPECT_EQ(vrml_error(light_map_base, {{"b.wrl", other}}, {.lightmap_from = "b.wrl"}), "lightmap-mismatch@0");
    }
}

}  // namespace
}  // namespace kiln::test
