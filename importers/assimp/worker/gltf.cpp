#include "importers/assimp/worker/gltf.h"

#include "importers/assimp/worker/convert.h"
#include "importers/assimp/worker/gltf_document.h"
#include "importers/assimp/worker/run_assimp.h"

namespace kiln::assimp {
namespace {

Camera read_gltf_camera(const Json& json) {
    Camera camera{.orthographic = json.at("type") == "orthographic"};
    const Json& lens = json.at(camera.orthographic ? "orthographic" : "perspective");
    camera.vertical_fov = lens.value("yfov", camera.vertical_fov);
    camera.height = 2 * lens.value("ymag", 1.0F);
    camera.near = lens.value("znear", 0.0F);
    camera.far = lens.value("zfar", 0.0F);
    return camera;
}

Light read_gltf_light(const Json& json) {
    const auto color = json.value("color", std::array{1.0F, 1.0F, 1.0F});
    Light light{.color = encode_srgb({color[0], color[1], color[2]}),
                .intensity = json.value("intensity", 1.0F),
                .range = json.value("range", 0.0F)};
    if (json.at("type") == "directional") light.kind = Light::Kind::directional;
    if (json.at("type") == "spot") light.kind = Light::Kind::spot;
    if (const Json& cone = member(json, "spot"); cone.is_object()) {
        light.inner_angle = cone.value("innerConeAngle", light.inner_angle);
        light.outer_angle = cone.value("outerConeAngle", light.outer_angle);
    }
    return light;
}

void complete_node(const GltfDocument& document, const Json& json, Node& node, Draft& draft) {
    Scene& scene = draft.scene;
    if (json.contains("camera"))
        node.camera = append(scene.cameras, read_gltf_camera(document.item("cameras", json["camera"])));
    if (const Json& light = member(member(member(json, "extensions"), "KHR_lights_punctual"), "light");
        !light.is_null()) {
        const Json& lights = document.json.at("extensions").at("KHR_lights_punctual").at("lights");
        node.light = append(scene.lights, read_gltf_light(lights.at(light.get<std::size_t>())));
    }
    if (node.mesh == no_index) return;
    const Json& mesh = document.item("meshes", json.at("mesh"));
    scene.meshes[node.mesh].name = mesh.value("name", node.name);
    draft.rest_weights[node.mesh] = json.value("weights", mesh.value("weights", std::vector<float>()));
}

Draft read_document(const Source& source) {
    GltfDocument document(source);
    const PreparedFile prepared = prepare_gltf(document, source);
    const std::shared_ptr<aiScene> read = run_assimp(prepared, source);
    Draft draft = convert_scene(*read, prepared, source);
    const Json& nodes = member(document.json, "nodes");
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (const std::uint32_t node : draft.nodes_named(gltf_node_key(i))) {
            complete_node(document, nodes[i], draft.scene.nodes[node], draft);
        }
    }
    read_gltf_motions(document, source, draft);
    return draft;
}

}  // namespace

Draft read_gltf(const Source& source) {
    try {
        return read_document(source);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();  // it starts with the exception's name, in brackets
        fail(source.whole(), "bad-model", "the file does not follow glTF 2: {}", message.substr(message.find(' ') + 1));
    }
}

}  // namespace kiln::assimp
