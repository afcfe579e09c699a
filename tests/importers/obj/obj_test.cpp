#include <gmock/gmock.h>
#include <tiny_obj_loader.h>

#include <random>

#include "importers/obj/geometry.h"
#include "tests/support/importing.h"

namespace kiln {
namespace {

const std::string triangle_points = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

test::Imported import_text(const std::string& text) {
    return test::import_files({{"m.obj", text}}, "m.obj");
}

test::Imported import_material(const std::string& statements) {
    return test::import_files({{"m.obj", "mtllib m.mtl\nusemtl m\n" + triangle_points + "f 1 2 3\n"},
                               {"m.mtl", "newmtl m\n" + statements},
                               {"a.png", ""},
                               {"2 b.png", ""}},
                              "m.obj");
}

// Triangles in every corner form, with indices from both ends, between values that keep coming.
std::string random_obj(unsigned seed) {
    std::mt19937 random(seed);
    const auto number = [&] { return static_cast<float>(static_cast<int>(random() % 2001) - 1000) / 64; };
    std::string text;
    for (int count = 1; count <= 300; ++count) {
        text += fmt::format("v {} {} {}\nvt {} {}\nvn {} {} {}\n", number(), number(), number(), number(), number(),
                            number(), number(), number());
        const auto index = [&] { return static_cast<int>(random() % count + 1) * (random() % 2 == 0 ? 1 : -1); };
        const auto form = random() % 4;
        text += "f";
        for (int corner = 0; corner < 3; ++corner) {
            text += fmt::format(" {}", index());
            if (form != 0) text += form == 2 ? "/" : fmt::format("/{}", index());
            if (form >= 2) text += fmt::format("/{}", index());
        }
        text += "\n";
    }
    return text;
}

}  // namespace

TEST(Obj, GeometryAgreesWithTinyobjloaderAtAnyChunkSize) {
    const std::string text = random_obj(7);
    tinyobj::ObjReader other;
    ASSERT_TRUE(other.ParseFromString(text, ""));
    const tinyobj::attrib_t& values = other.GetAttrib();
    const std::vector<tinyobj::index_t>& corners = other.GetShapes().at(0).mesh.indices;
    for (const std::size_t chunk_size : {1, 100, 1000, 1000000}) {
        Diagnostics diagnostics;
        const Mesh mesh = obj::read_geometry({"m.obj", Blob::copy(bytes_of(text))}, diagnostics, chunk_size).mesh;
        ASSERT_EQ(mesh.corners.size(), corners.size());
        for (std::size_t i = 0; i < corners.size(); ++i) {
            ASSERT_EQ(mesh.corners[i], static_cast<std::uint32_t>(corners[i].vertex_index));
            ASSERT_EQ(mesh.uv_sets[0].indices[i], static_cast<std::uint32_t>(corners[i].texcoord_index));
            ASSERT_EQ(mesh.normals.indices[i], static_cast<std::uint32_t>(corners[i].normal_index));
        }
        for (std::size_t i = 0; i < mesh.points.size(); ++i) {
            ASSERT_FLOAT_EQ(mesh.points[i].z, values.vertices[3 * i + 2]);
            ASSERT_FLOAT_EQ(mesh.normals.values[i].y, values.normals[3 * i + 1]);
            ASSERT_FLOAT_EQ(mesh.uv_sets[0].values[i].y, 1 - values.texcoords[2 * i + 1]);
        }
    }
}

TEST(Obj, ContinuedLinesAndPolygonsSurviveAnyChunkBoundary) {
    const std::string text =
        triangle_points + "f 1 2 3\r\n# a comment \\\r\nv 1 \\\r\n 1 \\\r\n 0\r\ng quad\r\nf 1 2 \\\r\n-1 3\r\nf 3 2 1";
    for (std::size_t chunk_size = 1; chunk_size < text.size(); ++chunk_size) {
        Diagnostics diagnostics;
        const obj::Geometry geometry =
            obj::read_geometry({"m.obj", Blob::copy(bytes_of(text))}, diagnostics, chunk_size);
        ASSERT_THAT(geometry.mesh.corners, testing::ElementsAre(0, 1, 2, 0, 1, 3, 2, 2, 1, 0)) << chunk_size;
        ASSERT_THAT(geometry.mesh.face_ends, testing::ElementsAre(3, 7, 10));
        ASSERT_EQ(geometry.directives.at(0).face, 1);
    }
}

TEST(Obj, EverySpellingOfAPointIsTheSame) {
    for (const char* line :
         {"v 0.5 1.25 2", "V\t+.5\t125e-002\t2.", "v 0,5 1,25 2", "v 0.5, 1.25, 2", "v 0.5,1.25,2", "v 0,5, 1,25, 2",
          "  v 0.5 1.25 2 1 # weight", "v 0.5 1.25 2#c", "\xEF\xBB\xBFv 0.5 1.25 2"}) {
        EXPECT_EQ(import_text(fmt::format("{}{}\nf 1 2 4\n", triangle_points, line)).scene.meshes.at(0).points.at(3),
                  Vec3(0.5, 1.25, 2))
            << line;
    }
}

TEST(Obj, AmbiguousOrBrokenValuesAreLocatedErrors) {
    for (const char* line :
         {"v 1,5,2,5,3,5", "v 1,234.5 0 0", "v 1 2", "v 1 2 x", "vt 0,1", "vn 1 0", "f 1 2 a", "f 1/1/1/1 2 3"}) {
        EXPECT_EQ(test::error_of([&] { import_text(triangle_points + line + "\n"); }).location.line, 4) << line;
    }
}

TEST(Obj, ABadVertexLosesItsFaceAndABadUvOnlyItself) {
    const test::Imported model = import_text(
        triangle_points + "v nan 0 0\nvt 0 0\nf 1 2 9\nf 1 2 0\nf 1 2 -9\nf 1 2 4\ng kept\nf 1/1 2/7 3/1\n");
    ASSERT_EQ(model.summary.triangles, 1);
    EXPECT_EQ(model.scene.nodes.at(0).name, "kept");
    EXPECT_THAT(model.scene.meshes[0].uv_sets.at(0).indices, testing::ElementsAre(0, no_index, 0));
    std::vector<std::pair<std::uint32_t, std::uint64_t>> lines_and_counts;
    for (const Diagnostic& each : model.diagnostics.all())
        lines_and_counts.emplace_back(each.location.line, each.count);
    EXPECT_THAT(lines_and_counts, testing::ElementsAre(std::pair(4, 1), std::pair(11, 1), std::pair(6, 3)));
}

TEST(Obj, ColoursRunToOneOr255AndDefaultToWhite) {
    const Mesh mesh = import_text("v 0 0 0\nv 1 0 0 255 51 0\nv 0 1 0 0 0 1 0.5\nf 1 2 3\n").scene.meshes.at(0);
    EXPECT_THAT(mesh.colors.values, testing::ElementsAre(Vec4(1), Vec4(1, 0.2F, 0, 1), Vec4(0, 0, 1 / 255.0F, 0.5F)));
}

TEST(Obj, GroupsLieUnderObjectsReopenAndPivotAtTheirCentres) {
    const Scene scene =
        import_text(triangle_points +
                    "v 4 0 0\no car\ng wheel\nf 1 2 3\ng door\nf 1 4 3\ng wheel\nf 3 2 1\no Box #2\nf 1 2 3\n")
            .scene;
    ASSERT_EQ(scene.nodes.size(), 4);
    EXPECT_EQ(scene.nodes[1].parent, 0);
    EXPECT_EQ(scene.meshes.at(scene.nodes[1].mesh).face_count(), 2);
    EXPECT_EQ(scene.nodes[1].pivot, Vec3(0.5, 0.5, 0));
    EXPECT_EQ(scene.nodes[0].pivot, Vec3(2, 0.5, 0));
    EXPECT_EQ(scene.nodes[3].name, "Box #2");
    EXPECT_EQ(scene.nodes[3].parent, no_index);
}

TEST(Obj, SmoothingGroupsReachAcrossGroups) {
    const auto first_normal = [](const char* second_group) {
        const Mesh mesh = import_text(fmt::format("{}v 0 0 1\ns 40\ng a\nf 1 2 3\ns {}\ng b\nf 1 3 4\n",
                                                  triangle_points, second_group))
                              .scene.meshes.at(0);
        return glm::normalize(mesh.normals.values.at(mesh.normals.indices.at(0)));
    };
    EXPECT_NEAR(first_normal("40").x, std::sqrt(0.5), 1e-6);
    EXPECT_EQ(first_normal("8"), Vec3(0, 0, 1));
    EXPECT_EQ(first_normal("off"), Vec3(0, 0, 1));
}

TEST(Obj, EveryCutOfModelOrLibraryIsHandled) {
    for (const char* name : {"obj-map-options", "obj-utf16", "obj-line-continuation", "obj-negative-indices"}) {
        test::expect_survives_every_cut(test::case_files(name), "model.obj", "model.obj");
    }
    test::expect_survives_every_cut(test::case_files("obj-map-options"), "model.obj", "model.mtl");
}

TEST(Mtl, OptionsStandOnEitherSideAndScaleComesBeforeOffset) {
    for (const char* line :
         {"map_Kd -s 2 3 -o 0.5 0.25 -clamp on 2 b.png", "MAP_KD 2 b.png -clamp on -o 0,5 0,25 0 -s 2 3 1"}) {
        const TextureUse slot = import_material(line).scene.materials.at(0).slots.at(0);
        EXPECT_EQ(slot.image.name, "2 b.png");
        EXPECT_EQ(slot.wrap_v, Wrap::clamp);
        // OBJ's (1, 1) becomes (2.5, 3.25); kiln's v is 1 minus OBJ's.
        EXPECT_EQ(slot.uv_transform * Vec3(1, 0, 1), Vec2(2.5, -2.25));
    }
}

TEST(Mtl, ReadsFactorsAndPbrKeys) {
    const Material material =
        import_material(
            "Kd 0 0 0\nmap_Kd a.png\nKs 0.5\nKe 1 0 0\nNs 50\nTr 0.9\nd 0.25\nPr 0.3\nmap_Pm a.png\nbump -bm 2 a.png")
            .scene.materials.at(0);
    EXPECT_EQ(material.base_color, Vec4(1, 1, 1, 0.25));
    EXPECT_EQ(material.specular, Vec3(0.5));
    EXPECT_EQ(material.emissive, Vec3(1, 0, 0));
    EXPECT_EQ(material.shininess, 50);
    EXPECT_EQ(material.roughness, 0.3F);
    EXPECT_EQ(material.metallic, 1.0F);
    EXPECT_EQ(find_slot(material, TextureRole::height)->strength, 2);
    EXPECT_EQ(import_material("Tr 0.25").scene.materials.at(0).base_color.a, 0.75F);
}

TEST(Mtl, WarnsAtTheLineOfAUsedMaterialOnly) {
    const test::Imported model = import_material("Kd 1 1 1\nbump gone_nrm.png\nnewmtl unused\nmap_Kd also_gone.png\n");
    EXPECT_EQ(model.scene.materials.at(0).slots.at(0).role, TextureRole::normal);
    std::vector<std::string> warnings;
    for (const Diagnostic& each : model.diagnostics.all()) {
        if (each.severity == Severity::warning) warnings.push_back(to_string(each.location) + " " + each.code);
    }
    EXPECT_THAT(warnings, testing::ElementsAre("m.mtl:3:1 missing-texture"));
}

TEST(Mtl, FindsListedLibrariesInFoldersOrElseTheModelsOwn) {
    const std::string faces = triangle_points + "usemtl Material #1\nf 1 2 3\nusemtl B # the second\nf 1 2 3\n";
    const Scene listed = test::import_files({{"m.obj", "mtllib x/one.mtl y/two.mtl\n" + faces},
                                             {"x/one.mtl", "newmtl Material #1\nKd 1 0 0"},
                                             {"y/two.mtl", "newmtl b\nKd 0 1 0"}},
                                            "m.obj")
                             .scene;
    EXPECT_EQ(listed.materials.at(0).base_color, Vec4(1, 0, 0, 1));
    EXPECT_EQ(listed.materials.at(1).base_color, Vec4(0, 1, 0, 1));
    const test::Imported own = test::import_files({{"m.obj", faces}, {"M.MTL", "newmtl B\nKd 0 0 1"}}, "m.obj");
    EXPECT_EQ(own.scene.materials.at(1).base_color, Vec4(0, 0, 1, 1));
    EXPECT_TRUE(own.diagnostics.has("missing-material"));
}

}  // namespace kiln
