#include <random>

#include "importers/common/inflate.h"
#include "tests/importers/vrml/vrml_testing.h"

namespace kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string face_set_file(std::string_view points, std::string_view indices = "0 1 2") {
    return vrml97_file(
        fmt::format("Shape {{ geometry IndexedFaceSet {{\ncoord Coordinate {{ point[{}] }}\ncoordIndex[{}] }} }}",
                    points, indices));
}

// `first`, then `step` for each level, in which {0} is the level's number and {1} that of the one before.
std::string ladder(std::string_view first, std::string_view step, int levels) {
    std::string text(first);
    for (int level = 1; level <= levels; ++level) text += fmt::format(fmt::runtime(step), level, level - 1);
    return text;
}

TEST(VrmlInput, NumbersMayBeSpelledAndSeparatedInManyWays) {
    for (const std::string_view points : {"0 0 0,1 0 0,0 20 0", "0,0,0,1,0,0,0,20,0", "0,0,0 1,0,0 0,20,0",
                                          "0, 0, 0, 1, 0, 0, 0, 20, 0,", "-.0 0. +0 1e-000 0 0#1,5\r0 0x14 0#]\n"}) {
        const Imported imported = import_vrml_text(face_set_file(points, "+0,0x1,2.0,-1,-1"));
        EXPECT_THAT(imported.scene.meshes.at(0).points, ElementsAre(Vec3(0), Vec3(1, 0, 0), Vec3(0, 20, 0))) << points;
        EXPECT_THAT(vrml_warnings(imported), IsEmpty()) << points;
    }
}

TEST(VrmlInput, DecimalCommasAreNeverReadInSilence) {
    for (const std::string_view points :
         {"0,5 0,5 0,5, 1,5 0,5 0,5, 0,5 1,5 0,5", "0,5, 0,5, 0,5, 1,5, 0,5, 0,5, 0,5, 1,5, 0,5",
          "0,000 0,000 0,000,1,000 0,000 0,000,0,000 1,000 0,000", "0 0 0, 1,5 0 0, 0 1 0",
          "0,5 0,5 0,5,-1,5 0,5 0,5,0,5 1,5 0,5", "0 0 0,5, 1 0 0,5, 0 1 0,5"}) {
        EXPECT_EQ(vrml_error(face_set_file(points)), "decimal-comma@3") << points;
    }
    EXPECT_EQ(vrml_error(vrml1_file("Sphere { radius 1,5 }")), "decimal-comma@2");
    EXPECT_EQ(vrml_error(vrml1_file("Translation { translation 0 1,5 0 }")), "decimal-comma@2");
    EXPECT_TRUE(import_vrml1("TextureCoordinate2 { point [ 0,5 0,5, 1,5 0,5 ] }").diagnostics.has("decimal-comma"));
    EXPECT_TRUE(import_vrml97("PositionInterpolator { key [ 0 0,5 1 ] }").diagnostics.has("decimal-comma"));
    EXPECT_FALSE(import_vrml1("Normal { vector [ 0,-1,0, 0,0,1 ] }").diagnostics.has("decimal-comma"));
    EXPECT_FALSE(import_vrml1("TextureCoordinate2 { point [ 0 0,1 0,1 1 ] }").diagnostics.has("decimal-comma"));
}

TEST(VrmlInput, EncodingsAndLineEndsChangeNothing) {
    const std::string text = "#VRML V2.0 utf8\r# A comment\rDEF Box Shape { geometry Box { size 1 2 3 } }\r\n\x1A";
    std::string utf16 = "\xFF\xFE";
    for (const char c : text) utf16 += {c, '\0'};
    for (const std::string& file : {text, "\xEF\xBB\xBF" + text, utf16}) {
        EXPECT_NEAR(import_vrml_text(file).summary.volume, 6, 1e-5);
    }
}

TEST(VrmlInput, NoBreakSpacesSeparateWordsButStayInStrings) {
    const Imported imported = import_vrml97("# 6\" wide\nViewpoint\u00A0{ description\u00A0\"a\u00A0b\" }");
    EXPECT_EQ(imported.scene.nodes.at(0).name, "a\u00A0b");
}

TEST(VrmlInput, BadIndicesAreLocated) {
    const std::string_view points = "0 0 0, 1 0 0, 0 1 0";
    EXPECT_EQ(vrml_error(face_set_file(points, "0 1 3")), "bad-index@4");
    EXPECT_EQ(vrml_error(face_set_file(points, "0 1 -2")), "bad-index@4");
    EXPECT_EQ(vrml_error(face_set_file(points, "0 1 99999999999")), "syntax@4");
    const Imported imported = import_vrml_text(face_set_file(points, "0 1 7 -1 0 1 2"));
    EXPECT_EQ(imported.summary.triangles, 1U);
    EXPECT_EQ(imported.diagnostics.all().at(0).location.line, 4U);
    EXPECT_THAT(vrml_warnings(imported), ElementsAre(HasSubstr("names a point that does not exist")));
}

TEST(VrmlInput, MalformedTextIsLocated) {
    EXPECT_EQ(vrml_error("#X3D V3.0 utf8\n"), "not-vrml@1");
    EXPECT_EQ(vrml_error(face_set_file("0 0 0, 1 0 0, 0 1")), "syntax@3");
    EXPECT_EQ(vrml_error(face_set_file("0 0 0, 1 0 0, 0 nan 0")), "bad-number@3");
    EXPECT_EQ(vrml_error(face_set_file("0 0 0, 1 0 0, 0 1.2.3 0")), "syntax@3");
    EXPECT_EQ(vrml_error(vrml1_file("Texture2 { image 9000 9000 3 0 }")), "bad-count@2");
    EXPECT_EQ(vrml_error(vrml1_file("Texture2 { image 2000000000 2000000000 3 0 }")), "past-limit@2");
    EXPECT_EQ(vrml_error(vrml97_file("PROTO P [ field SFFloat r 1 ] { Box { size IS r } }")), "syntax@2");
    EXPECT_EQ(vrml_error(vrml97_file("Shape { geometry Extrusion { scale 1e30 1e30 } }")), "bad-number@2");
    EXPECT_TRUE(import_vrml1("Normal { vector [ nan -1.#IND 0 ] }").diagnostics.has("bad-number"));
    EXPECT_TRUE(import_vrml1("USE Nothing").diagnostics.has("unknown-name"));
}

TEST(VrmlInput, CyclesAreLocated) {
    EXPECT_EQ(vrml_error(vrml1_file("DEF A Separator {\nGroup { USE A } }")), "cycle@3");
    EXPECT_EQ(vrml_error(vrml97_file("DEF A Group { children USE A }")), "cycle@2");
    EXPECT_EQ(vrml_error(vrml97_file("PROTO P [] { Group { children P {} } } P {}")), "cycle@2");
    EXPECT_EQ(vrml_error(vrml97_file("PROTO P [] { Q {} }\nPROTO Q [] { P {} } Q {}")), "cycle@2");
    EXPECT_EQ(vrml_error(vrml1_file("WWWInline { name \"a.wrl\" }")), "cycle@2");
    EXPECT_EQ(vrml_error(vrml97_file("Inline { url \"sub/b.wrl\" }"),
                         {{"sub/b.wrl", vrml97_file("\nInline { url \"../a.wrl\" }")}}),
              "cycle@3");
    EXPECT_EQ(vrml_error(vrml97_file("EXTERNPROTO P [] \"b.wrl\" PROTO Q [] { P {} }"),
                         {{"b.wrl", vrml97_file("\nEXTERNPROTO Q [] \"a.wrl#Q\" PROTO P [] { Q {} }")}}),
              "cycle@3");
    // A script may refer to the node that holds it.
    EXPECT_NO_THROW(import_vrml97("DEF A Group { children Script { field SFNode owner USE A } }"));
}

TEST(VrmlInput, DeepNestingIsRefused) {
    for (const std::string& file : {
             vrml1_file(ladder("", "Separator{{", 20'000)),
             vrml97_file(ladder("", "Unknown{{DEF A ", 20'000)),
             vrml97_file(ladder("", "PROTO P{0}[]{{", 20'000)),
             vrml1_file(ladder("DEF N0 Group{}", "DEF N{0} Group{{USE N{1}}}", 400)),
             vrml1_file(ladder("Switch{DEF N0 Group{}", "DEF N{0} Group{{USE N{1}}}", 5'000) + "} USE N5000"),
             vrml97_file(ladder("PROTO P0[]{Group{}}", "PROTO P{0}[]{{P{1}{{}}}}", 5'000) + "P5000{}"),
         }) {
        EXPECT_EQ(vrml_error(file), "past-limit@2") << file.substr(0, 70);
    }
}

TEST(VrmlInput, MultiplyingInstancesAreRefusedBeforeAnyIsMade) {
    for (const std::string& file : {
             vrml1_file(ladder("DEF N0 Group{}", "DEF N{0} Group{{USE N{1} USE N{1}}}", 100)),
             vrml1_file(ladder("DEF N0 Sphere{}", "DEF N{0} Group{{USE N{1} USE N{1}}}", 17)),
             vrml97_file(ladder("DEF N0 Group{}", "DEF N{0} Group{{children[USE N{1} USE N{1}]}}", 100)),
             vrml97_file(ladder("PROTO P0[]{Group{}}", "PROTO P{0}[]{{P{1}{{}}P{1}{{}}}}", 100) + "P100{}"),
             vrml97_file("PROTO Twice[field MFNode n[]]{Group{children[Group{children IS n}Group{children IS n}]}}" +
                         ladder("", "Twice{{n ", 40) + "Group{}" + std::string(40, '}')),
             vrml97_file(fmt::format("Shape{{geometry Extrusion{{spine[{}]crossSection[{}]}}}}",
                                     ladder("", "0 {0} 0 ", 8'000), ladder("", "0 {0} ", 8'000))),
         }) {
        EXPECT_EQ(vrml_error(file), "past-limit@2") << file.substr(0, 70);
    }
    Files files = {{"0.wrl", vrml97_file("")}};
    for (int i = 1; i < 60; ++i) {
        files[fmt::format("{}.wrl", i)] =
            vrml97_file(fmt::format("Inline{{url\"{0}.wrl\"}}Inline{{url\"{0}.wrl\"}}", i - 1));
    }
    EXPECT_EQ(vrml_error(files["59.wrl"], files), "past-limit@2");
}

struct VrmlCase {
    std::string_view folder;
    std::string file;
};

const std::vector<VrmlCase> vrml_cases = {
    {"vrml1-transforms-and-use", "scene.wrl"},
    {"vrml1-unknown-nodes", "scene.wrl"},
    {"vrml1-clockwise-material-index", "scene.wrl"},
    {"vrml2-proto", "scene.wrl"},
    {"vrml2-route", "scene.wrl"},
    {"vrml2-face-set", "scene.wrl"},
    {"vrml2-gzip", "scene.wrl"},
    {"vrml2-extrusion", "scene.wrl"},
    {"vrml2-elevation-grid", "scene.wrl"},
    {"lightscape-lod-embedded-texture", "floor.wrl"},
};

TEST(VrmlInput, SurvivesEveryCut) {
    for (const VrmlCase& each : vrml_cases) expect_survives_every_cut(case_files(each.folder), each.file, each.file);
    EXPECT_EQ(vrml_error(vrml1_file("Separator {\nCube { width 1")), "cut-short@3");
}

TEST(VrmlInput, SurvivesSplicedText) {
    std::mt19937 random(3);
    for (const VrmlCase& each : vrml_cases) {
        const Files original = case_files(each.folder);
        for (int trial = 0; trial < 100; ++trial) {
            Files files = original;
            std::string& text = files[each.file];
            const std::size_t from = random() % text.size();
            const std::string piece = text.substr(from, random() % 12);
            const std::size_t to = random() % text.size();
            text.replace(to, random() % 12, piece);
            try {
                import_files(files, each.file);
            } catch (const Error& error) {
                const Location& location = error.diagnostic().location;
                ASSERT_TRUE(location.line != 0 || location.offset) << error.what() << text;
            }
        }
    }
}

TEST(Inflate, ReadsZlibAndEveryGzipMemberWithinTheLimit) {
    // "abc" as a stored block, with its Adler-32 sum.
    const Bytes zlib = {0x78, 0x01, 0x01, 0x03, 0x00, 0xFC, 0xFF, 'a', 'b', 'c', 0x02, 0x4D, 0x01, 0x27};
    EXPECT_EQ(inflate_bytes(zlib, {}).text(), "abc");
    Bytes damaged = zlib;
    damaged[8] = 'x';
    EXPECT_EQ(error_of([&] { inflate_bytes(damaged, {}); }).code, "damaged");
    const Diagnostic cut = error_of([&] { inflate_bytes(ByteSpan(zlib).first(9), {.file = "f", .offset = 100}); });
    EXPECT_EQ(cut.code, "cut-short");
    EXPECT_EQ(cut.location.offset, 109U);

    const std::string member = case_files("vrml2-gzip").at("scene.wrl");
    const std::string once(inflate_bytes(bytes_of(member), {}).text());
    EXPECT_THAT(once, testing::StartsWith("#VRML V2.0"));
    EXPECT_EQ(inflate_bytes(bytes_of(member + member + "padding"), {}).text(), once + once);

    const std::uint64_t usual = limit(Limit::inflated_size);
    set_limit(Limit::inflated_size, once.size());
    EXPECT_NO_THROW(inflate_bytes(bytes_of(member), {}));
    EXPECT_EQ(error_of([&] { inflate_bytes(bytes_of(member + member), {}); }).code, "past-limit");
    set_limit(Limit::inflated_size, usual);
}

}  // namespace
}  // namespace kiln::test
