#include <gmock/gmock.h>

#include "formats/base/wire.h"
#include "formats/scene/scene_pose.h"
#include "importers/registry.h"
#include "tests/support/importing.h"

namespace kiln::test {
namespace {

MATCHER_P3(IsAbout, x, y, z, "") {
    *result_listener << arg.x << " " << arg.y << " " << arg.z;
    return glm::distance(Vec3(arg), Vec3(x, y, z)) < 2e-3F;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

Imported import_text(const std::string& path, const std::string& text) {
    return import_files({{path, text}}, path);
}

// Where a corner of the first mesh shown is, at rest or in the first clip.
Vec3 corner_at(const Scene& scene, std::size_t corner, std::optional<float> seconds = {}) {
    const auto node = std::ranges::find_if(scene.nodes, [](const Node& each) { return each.mesh != no_index; });
    const ScenePose pose = seconds ? pose_at(scene, scene.clips.at(0), *seconds) : rest_pose(scene);
    return posed_points(scene, pose, node - scene.nodes.begin()).at(scene.meshes.at(node->mesh).corners.at(corner));
}

template <class Value>
Value at_corner(const Attribute<Value>& attribute, std::size_t corner) {
    return attribute.values.at(attribute.indices.at(corner));
}

// Accessor 0 is a triangle whose second corner is at (1, 0, 0).
class GltfFile {
public:
    GltfFile() { add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

    template <class Number>
    GltfFile& add(std::string_view type, int count, const std::vector<Number>& numbers, bool normalized = false) {
        const char* comma = count_ == 0 ? "" : ",";
        views_ += fmt::format(R"({}{{"buffer":0,"byteOffset":{},"byteLength":{}}})", comma, data_.size(),
                              bytes_of(numbers).size());
        accessors_ += fmt::format(R"({}{{"bufferView":{},"type":"{}","count":{},"componentType":{},"normalized":{}}})",
                                  comma, count_++, type, count, sizeof(Number) == 1 ? 5121 : 5126, normalized);
        data_ += as_text(bytes_of(numbers));
        data_.resize((data_.size() + 3) / 4 * 4);
        return *this;
    }

    Files files(std::string_view members) const {
        return {{"The Data.bin", data_},
                {"m.gltf",
                 fmt::format(R"({{"asset":{{"version":"2.0"}},"buffers":[{{"uri":"the%20data.bin","byteLength":{}}}],)"
                             R"("bufferViews":[{}],"accessors":[{}],{}}})",
                             data_.size(), views_, accessors_, members)}};
    }
    Scene scene(std::string_view members) const { return import_files(files(members), "m.gltf").scene; }

private:
    int count_ = 0;
    std::string data_, views_, accessors_;
};

const std::string plain_gltf = R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[{"mesh":0}])";

std::string gltf_clip(std::string_view path, std::string_view interpolation, int node = 0) {
    return fmt::format(R"(,"animations":[{{"name":"go","samplers":[{{"input":1,"output":2,"interpolation":"{}"}}],)"
                       R"("channels":[{{"sampler":0,"target":{{"node":{},"path":"{}"}}}}]}}])",
                       interpolation, node, path);
}

TEST(ImportGltf, TheBufferIsFoundByTheResolverAndRecorded) {
    Files files = GltfFile().files(plain_gltf);
    EXPECT_TRUE(import_files(files, "m.gltf").observations.contains({Question::Kind::contents, "The Data.bin"}));
    files["The Data.bin"].pop_back();
    EXPECT_EQ(error_of([&] { import_files(files, "m.gltf"); }).location.offset, 35U);
    files.erase("The Data.bin");
    EXPECT_EQ(error_of([&] { import_files(files, "m.gltf"); }).code, "missing-file");
}

TEST(ImportGltf, PrimitivesJoinIntoOneSharedMeshWithDecodedAttributes) {
    GltfFile file;
    file.add<std::uint8_t>("VEC2", 3, {0, 0, 255, 51, 0, 255}, true)
        .add<float>("VEC3", 3, {1, 1, 1, 0.2F, 0, 1, 1, 1, 1});
    const Scene scene = file.scene(R"("nodes":[{"mesh":0,"name":"a"},{"mesh":0,"name":"a"}],"meshes":[{"primitives":[
        {"attributes":{"POSITION":0,"TEXCOORD_0":1,"COLOR_0":2}},{"attributes":{"POSITION":0}}]}])");
    ASSERT_EQ(scene.meshes.size(), 1U);
    EXPECT_EQ(scene.nodes.at(1).name, "a");
    const Mesh& mesh = scene.meshes[0];
    EXPECT_EQ(mesh.points.size(), 3U);
    EXPECT_THAT(Vec3(at_corner(mesh.uv_sets.at(0), 1), 0), IsAbout(1, 0.2F, 0));
    EXPECT_THAT(at_corner(mesh.colors, 1), IsAbout(0.4845F, 0, 1));
    EXPECT_EQ(at_corner(mesh.colors, 1).a, 1);
    EXPECT_EQ(mesh.colors.indices.at(4), no_index);
}

TEST(ImportGltf, MaterialsKeepTheirSettings) {
    const Material material =
        GltfFile()
            .scene(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],
        "extensionsUsed":["KHR_texture_transform","KHR_materials_unlit"],"images":[{"uri":"data:image/png;base64,AQID"}],
        "samplers":[{"wrapS":33071,"wrapT":33648,"magFilter":9728}],"textures":[{"source":0,"sampler":0}],
        "materials":[{"alphaMode":"MASK","alphaCutoff":0.25,"doubleSided":true,"extensions":{"KHR_materials_unlit":{}},
        "normalTexture":{"index":0,"scale":3},"pbrMetallicRoughness":{"metallicFactor":0.5,"metallicRoughnessTexture":{"index":0},
        "baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":
        {"offset":[0.1,0.2],"scale":[2,3],"rotation":1.5707963,"texCoord":1}}}}}])")
            .materials.at(0);
    EXPECT_TRUE(material.unlit && material.sides == Sides::both && material.alpha_mode == AlphaMode::mask);
    EXPECT_EQ(material.alpha_cutoff, 0.25F);
    EXPECT_EQ(material.metallic, 0.5F);
    ASSERT_EQ(material.slots.size(), 4U);
    const TextureUse& base = *find_slot(material, TextureRole::base_color);
    EXPECT_TRUE(base.wrap_u == Wrap::clamp && base.wrap_v == Wrap::mirror && base.nearest && base.uv_set == 1);
    EXPECT_THAT(base.image.embedded->encoded, testing::ElementsAre(1, 2, 3));
    EXPECT_THAT(Vec3(base.uv_transform * Vec3(1, 1, 1), 0), IsAbout(3.1F, -1.8F, 0));
    EXPECT_EQ(find_slot(material, TextureRole::normal)->strength, 3);
    EXPECT_THAT(find_slot(material, TextureRole::roughness)->image.numbers, testing::ElementsAre(1));
    EXPECT_THAT(find_slot(material, TextureRole::metallic)->image.numbers, testing::ElementsAre(2));
}

TEST(ImportGltf, StepAndCubicCurves) {
    GltfFile step;
    step.add<float>("SCALAR", 2, {0, 2}).add<float>("VEC3", 2, {0, 0, 0, 0, 0, 8});
    const Scene stepped = step.scene(plain_gltf + gltf_clip("translation", "STEP"));
    EXPECT_THAT(corner_at(stepped, 1, 1.99F), IsAbout(1, 0, 0));
    EXPECT_THAT(corner_at(stepped, 1, 2), IsAbout(1, 0, 8));
    EXPECT_EQ(stepped.clips[0].duration(), 2);

    GltfFile cubic;  // z is the cube of the time
    cubic.add<float>("SCALAR", 2, {0, 2})
        .add<float>("VEC3", 6, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 0});
    EXPECT_THAT(corner_at(cubic.scene(plain_gltf + gltf_clip("translation", "CUBICSPLINE")), 1, 1.5F),
                IsAbout(1, 0, 3.375F));
}

TEST(ImportGltf, MorphWeightsBecomeVertexFrames) {
    GltfFile file;
    file.add<float>("SCALAR", 2, {0, 1})
        .add<float>("SCALAR", 2, {0, 1})
        .add<float>("VEC3", 3, {0, 0, 0, 0, 0, 4, 0, 0, 0});
    const Scene scene = file.scene(R"("nodes":[{"mesh":0}],"meshes":[{"weights":[0.25],"primitives":[
        {"attributes":{"POSITION":0},"targets":[{"POSITION":3}]}]}])" +
                                   gltf_clip("weights", "LINEAR"));
    EXPECT_THAT(corner_at(scene, 1), IsAbout(1, 0, 1));
    EXPECT_THAT(corner_at(scene, 1, 0.75F), IsAbout(1, 0, 3));
}

TEST(ImportGltf, SkinsReadEveryWeightSetAndJointsOfOneName) {
    GltfFile file;
    file.add<float>("SCALAR", 2, {0, 1}).add<float>("VEC3", 2, {0, 0, 0, 0, 0, 10});
    file.add<std::uint8_t>("VEC4", 3, std::vector<std::uint8_t>(12, 0))
        .add<std::uint8_t>("VEC4", 3, {255, 0, 0, 0, 204, 0, 0, 0, 255, 0, 0, 0}, true);
    file.add<std::uint8_t>("VEC4", 3, std::vector<std::uint8_t>(12, 1))
        .add<std::uint8_t>("VEC4", 3, {0, 0, 0, 0, 51, 0, 0, 0, 0, 0, 0, 0}, true);
    const Scene scene = file.scene(
        R"("nodes":[{"mesh":0,"skin":0,"translation":[7,7,7]},{"name":"j"},{"name":"j"}],"skins":[{"joints":[1,2]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":3,"WEIGHTS_0":4,"JOINTS_1":5,"WEIGHTS_1":6}}]}])" +
        gltf_clip("translation", "LINEAR", 2));
    EXPECT_THAT(corner_at(scene, 1, 1), IsAbout(1, 0, 2));
}

TEST(ImportGltf, AnIndexOutOfRangeIsRefused) {
    GltfFile file;
    file.add<std::uint8_t>("SCALAR", 6, {0, 1, 2, 0, 1, 3});
    EXPECT_EQ(error_of([&] { file.scene(replaced(plain_gltf, "0}}]}]", R"(0},"indices":1}]}])")); }).code, "bad-index");
}

// Each of these is a triangle whose corners are (0, 0, 1), (1, 0, 1) and (0, 2, 1), facing +Z.
const std::string ply_text = R"(ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
property list uchar float texcoord
end_header
0 0 1 0 0 0
1 0 1 255 51 0
0 2 1 0 0 0
3 0 1 2 6 0 0 1 0.25 0 1
)";

const std::string stl_text = R"(solid my part
facet normal 0 0 -1
outer loop
vertex 0 0 1
vertex 1 0 1
vertex 0 2 1
endloop
endfacet
endsolid
)";

const std::string x_text = R"(xof 0303txt 0032
Frame part { Mesh {
3; 0;0;-1;, 0;2;-1;, 1;0;-1;;
1; 3;0,1,2;;
MeshTextureCoords { 3; 0;0.25;, 0;0.25;, 1;0.25;; }
} }
)";

const std::string collada_text = R"(<?xml version="1.0" encoding="ISO-8859-1"?>
<COLLADA version="1.4.1"><asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="a" count="9">0 0 1 1 0 1 0 2 1</float_array>
<technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n1" name="Tom &amp; Jo"><instance_geometry url="#g"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>
)";

const std::string fbx_text = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
FBXVersion: 7400
}
GlobalSettings: {
Properties70: {
P: "UpAxis", "int", "Integer", "",2
P: "UnitScaleFactor", "double", "Number", "",100
}
}
Objects: {
Geometry: 1, "Geometry::", "Mesh" {
Vertices: *9 {
a: 0,0,1,1,0,1,0,2,1
}
PolygonVertexIndex: *3 {
a: 0,1,-3
}
}
Model: 2, "Model::part", "Mesh" {
Properties70: {
;properties
}
}
;objects
}
Connections: {
C: "OO",1,2
C: "OO",2,0
;connections
}
)";

const Files triangle_files{
    {"m.ply", ply_text}, {"m.stl", stl_text}, {"m.x", x_text}, {"m.dae", collada_text}, {"m.fbx", fbx_text}};

TEST(ImportAssimp, EachFormatKeepsItsAxesUnitsAndWindingHoweverItIsSaved) {
    for (const auto& [path, text] : triangle_files) {
        std::string utf16 = "\xFF\xFE";
        for (const char c : text) utf16 += {c, '\0'};
        for (const std::string& saved : {text, "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"), utf16}) {
            const Imported imported = import_text(path, saved);
            EXPECT_THAT(imported.summary.bounds.max, IsAbout(1, 2, 1)) << path;
            EXPECT_NEAR(imported.summary.volume, 1.0 / 3, 1e-6) << path;
            EXPECT_EQ(imported.scene.up, path == "m.ply" || path == "m.x" ? UpAxis::y : UpAxis::z) << path;
            EXPECT_EQ(imported.scene.nodes.size(), 1U) << path;
        }
    }
}

TEST(ImportAssimp, NamesColorsAndUvOrigins) {
    EXPECT_EQ(import_text("m.dae", collada_text).scene.nodes.at(0).name, "Tom & Jo");
    EXPECT_EQ(import_text("m.stl", stl_text).scene.nodes.at(0).name, "my part");
    const Mesh ply = import_text("m.ply", ply_text).scene.meshes.at(0);
    EXPECT_THAT(at_corner(ply.colors, 1), IsAbout(1, 0.2F, 0));
    EXPECT_EQ(at_corner(ply.uv_sets.at(0), 1), Vec2(1, 0.75F));
    EXPECT_EQ(at_corner(import_text("m.x", x_text).scene.meshes.at(0).uv_sets.at(0), 0).y, 0.25F);
}

TEST(ImportAssimp, CutShortFilesGiveALocatedError) {
    for (const auto& [path, text] : triangle_files) {
        for (const std::size_t size : {text.size() / 2, text.size() - 20, text.size() - 3}) {
            const Location at =
                error_of([&, &name = path, &whole = text] { import_text(name, whole.substr(0, size)); }).location;
            EXPECT_TRUE(at.line != 0 || at.offset) << path << " cut to " << size;
        }
    }
}

TEST(ImportAssimp, BinaryPlyMayStartWithTheBytesOfALineEnd) {
    const std::string header =
        "ply\r\nformat binary_big_endian 1.0\r\nelement vertex 3\r\nproperty uchar x\r\nproperty uchar y\r\n"
        "property uchar z\r\nelement face 1\r\nproperty list uchar uchar vertex_index\r\nend_header\r\n";
    const std::string data{10, 13, 0, 1, 0, 0, 0, 1, 0, 3, 0, 1, 2};
    EXPECT_THAT(corner_at(import_text("m.ply", header + data).scene, 0), IsAbout(10, 13, 0));
}

TEST(ImportAssimp, BinaryStlMayStartWithSolidButNotEndEarly) {
    const std::vector<float> facet{0, 0, 0, 0, 0, 1, 1, 0, 1, 0, 2, 1};
    const std::string file = "solid" + std::string(75, ' ') + std::string{1, 0, 0, 0} +
                             std::string(as_text(bytes_of(facet))) + std::string(2, '\0');
    EXPECT_NEAR(import_text("m.stl", file).summary.volume, 1.0 / 3, 1e-6);
    EXPECT_EQ(error_of([&] { import_text("m.stl", file.substr(0, 120)); }).location.offset, 84U);
}

TEST(ImportAssimp, OldLightWaveObjectsAreReadAndMadeRightHanded) {
    using namespace std::string_literals;
    const std::string zero(4, '\0');
    const std::string one = "\x3F\x80\0\0"s;
    const std::string minus_one = "\xBF\x80\0\0"s;
    const std::string file = "FORM\0\0\0\x60LWOBSRFS\0\0\0\2a\0PNTS\0\0\0\x24"s + zero + zero + minus_one + zero + one +
                             minus_one + one + zero + minus_one + "POLS\0\0\0\x0A\0\3\0\0\0\1\0\2\0\1"s +
                             "SURF\0\0\0\x0C"s + "a\0COLR\0\4\xFF\x33\0\0"s;
    const Imported imported = import_text("m.lwo", file);
    EXPECT_THAT(imported.summary.bounds.max, IsAbout(1, 1, 1));
    EXPECT_NEAR(imported.summary.volume, 1.0 / 6, 1e-6);
    EXPECT_THAT(imported.scene.materials.at(0).base_color, IsAbout(1, 0.2F, 0));
    EXPECT_TRUE(error_of([&] { import_text("m.lwo", file.substr(0, 80)); }).location.offset);
}

std::string fbx_with(std::string_view properties, std::string_view objects, std::string_view connections) {
    return replaced(replaced(replaced(fbx_text, ";properties", properties), ";objects", objects), ";connections",
                    connections);
}

// The triangle is raised by 5, and turns a quarter about z in one second.
Scene turning_fbx(std::string_view property) {
    const std::string properties = fmt::format(R"({}
P: "Lcl Translation", "Lcl Translation", "", "A",0,0,5
P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,0)",
                                               property);
    return import_text("m.fbx", fbx_with(properties, R"(AnimationStack: 10, "AnimStack::turn", "" {
}
AnimationLayer: 11, "AnimLayer::base", "" {
}
AnimationCurveNode: 12, "AnimCurveNode::R", "" {
}
AnimationCurve: 13, "AnimCurve::", "" {
KeyTime: *2 {
a: 0,46186158000
}
KeyValueFloat: *2 {
a: 0,90
}
})",
                                         R"(C: "OO",11,10
C: "OO",12,11
C: "OP",12,2, "Lcl Rotation"
C: "OP",13,12, "d|Z")"))
        .scene;
}

TEST(ImportFbx, APreRotatedJointMovesOnce) {
    const Scene scene = turning_fbx(R"(P: "PreRotation", "Vector3D", "Vector", "",90,0,0)");
    EXPECT_THAT(corner_at(scene, 1), IsAbout(1, -1, 5));
    EXPECT_THAT(corner_at(scene, 1, 0), IsAbout(1, -1, 5));
    EXPECT_THAT(corner_at(scene, 1, 1), IsAbout(0, -1, 6));
}

TEST(ImportFbx, PivotsFoldIntoTheNodeThatTheyTurn) {
    const Scene scene = turning_fbx(R"(P: "RotationPivot", "Vector3D", "Vector", "",3,0,0)");
    ASSERT_EQ(scene.nodes.size(), 1U);
    EXPECT_THAT(scene.nodes[0].pivot, IsAbout(3, 0, 0));
    EXPECT_NEAR(scene.clips.at(0).duration(), 1, 1e-4);
    EXPECT_THAT(corner_at(scene, 1, 0.5F), IsAbout(1.5858F, -1.4142F, 6));
    EXPECT_THAT(corner_at(scene, 1, 1), IsAbout(3, -2, 6));
}

TEST(ImportFbx, ASkinnedMeshDeepInTheHierarchyRestsInItsBindPose) {
    const std::string text =
        fbx_with(R"(P: "Lcl Translation", "Lcl Translation", "", "A",0,0,5)", R"(Model: 3, "Model::inner", "Null" {
Properties70: {
P: "Lcl Translation", "Lcl Translation", "", "A",0,20,0
}
}
Model: 4, "Model::outer", "Null" {
Properties70: {
P: "Lcl Translation", "Lcl Translation", "", "A",300,0,0
}
}
Model: 5, "Model::bone", "LimbNode" {
}
Deformer: 6, "Deformer::", "Skin" {
}
Deformer: 7, "SubDeformer::", "Cluster" {
Indexes: *3 {
a: 0,1,2
}
Weights: *3 {
a: 1,1,1
}
Transform: *16 {
a: 1,0,0,0,0,1,0,0,0,0,1,0,300,20,5,1
}
TransformLink: *16 {
a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1
}
})",
                 R"(C: "OO",3,4
C: "OO",4,0
C: "OO",5,0
C: "OO",6,1
C: "OO",7,6
C: "OO",5,7)");
    const Scene scene = import_text("m.fbx", replaced(text, R"("OO",2,0)", R"("OO",2,3)")).scene;
    ASSERT_EQ(scene.skins.size(), 1U);
    EXPECT_THAT(corner_at(scene, 1), IsAbout(301, 20, 6));
}

TEST(ImportFbx, BlendShapeCurvesBecomeVertexFrames) {
    const std::string objects = R"(Deformer: 5, "Deformer::", "BlendShape" {
}
Deformer: 6, "SubDeformer::lift", "BlendShapeChannel" {
}
Geometry: 7, "Geometry::lift", "Shape" {
Indexes: *1 {
a: 1
}
Vertices: *3 {
a: 0,0,4
}
Normals: *3 {
a: 0,0,0
}
}
AnimationStack: 10, "AnimStack::lift", "" {
}
AnimationLayer: 11, "AnimLayer::base", "" {
}
AnimationCurveNode: 12, "AnimCurveNode::DeformPercent", "" {
}
AnimationCurve: 13, "AnimCurve::", "" {
KeyTime: *2 {
a: 0,46186158000
}
KeyValueFloat: *2 {
a: 0,100
}
})";
    const std::string connections = R"(C: "OO",5,1
C: "OO",6,5
C: "OO",7,6
C: "OO",11,10
C: "OO",12,11
C: "OP",12,6, "DeformPercent"
C: "OP",13,12, "d|DeformPercent")";
    const Scene scene = import_text("m.fbx", fbx_with("", objects, connections)).scene;
    EXPECT_THAT(corner_at(scene, 1), IsAbout(1, 0, 1));
    EXPECT_THAT(corner_at(scene, 1, 0.5F), IsAbout(1, 0, 3));
}

TEST(ImportAssimp, AReusedWorkerGivesWhatAFreshOneDoes) {
    MemoryTree tree(triangle_files);
    ImportRun run(tree);
    for (int round = 0; round < 2; ++round) {
        for (const auto& [path, text] : triangle_files) {
            FileSource files(tree);
            Diagnostics diagnostics;
            ImportContext context(run, files, diagnostics, {}, path);
            EXPECT_EQ(to_wire(import_model(context).scene), to_wire(import_text(path, text).scene)) << path;
        }
    }
}

}  // namespace
}  // namespace kiln::test
