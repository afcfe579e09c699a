#include <algorithm>
#include <numbers>

#include "formats/base/diagnostics.h"
#include "formats/export/gltf/parts.h"
#include "formats/export/gltf/shear.h"

namespace kiln::gltf {
namespace {

bool is_sheared(const pack::Node& node) {
    const pack::Affine plain = runtime::compose(node.translation, node.rotation, node.scale);
    const float size = std::sqrt(runtime::dot(node.scale, node.scale));
    for (std::size_t i = 0; i < plain.size(); ++i) {
        if (std::abs(plain[i] - node.transform[i]) > 1e-5F * size && i % 4 != 3) return true;
    }
    return false;
}

void set_placement(Json& node, const pack::Float3& translation, const runtime::Rotation& rotation,
                   const pack::Float3& scale) {
    if (translation != pack::Float3{}) node.set("translation", Json::array_of(translation));
    if (rotation != runtime::no_rotation) node.set("rotation", Json::array_of(runtime::normalize(rotation)));
    if (scale != pack::Float3{1, 1, 1}) node.set("scale", Json::array_of(scale));
}

void add_cameras(const pack::ModelView& model, Document& document) {
    const pack::Float3 diagonal = runtime::add_scaled(model.info.bounds.max, model.info.bounds.min, -1);
    const float size = std::max(std::sqrt(runtime::dot(diagonal, diagonal)), 1e-3F);
    for (const pack::Camera& camera : model.cameras) {
        const float near = camera.near_plane > 0 ? camera.near_plane : size / 1000;
        const float half = camera.height > 0 ? camera.height / 2 : 1;
        const char* type = camera.orthographic != 0 ? "orthographic" : "perspective";
        Json lens = camera.orthographic != 0
                        ? Json::object({{"xmag", half}, {"ymag", half}, {"zfar", near + 100 * size}})
                        : Json::object({{"yfov", std::clamp(camera.vertical_fov, 1e-3F, 3.1F)}});
        lens.set("znear", near);
        if (camera.far_plane > near) lens.set("zfar", camera.far_plane);
        const std::uint32_t index = document.add("cameras", Json::object({{"type", type}, {type, std::move(lens)}}));
        document.at("nodes", camera.node).set("camera", index);
    }
}

void add_lights(const pack::ModelView& model, Document& document) {
    constexpr std::array kinds = {"point", "spot", "directional"};
    Json::Array lights;
    for (const pack::Light& light : model.lights) {
        const float peak = std::max(1.0F, std::ranges::max(light.color));
        Json color = Json::array();
        for (const float channel : light.color) color.push(std::max(channel / peak, 0.0F));
        Json json = Json::object({{"type", kinds[static_cast<std::size_t>(light.kind)]},
                                  {"color", std::move(color)},
                                  {"intensity", std::max(light.intensity * peak, 0.0F)}});
        if (light.range > 0 && light.kind != pack::LightKind::directional) json.set("range", light.range);
        if (light.kind == pack::LightKind::spot) {
            const double outer = std::clamp<double>(light.outer_angle, 1e-3, std::numbers::pi / 2);
            json.set("spot", Json::object({{"innerConeAngle", std::clamp<double>(light.inner_angle, 0, outer * 0.999)},
                                           {"outerConeAngle", outer}}));
        }
        Json extensions = Json::object();
        document.extend(extensions, "KHR_lights_punctual", Json::object({{"light", lights.size()}}));
        document.at("nodes", light.node).set("extensions", std::move(extensions));
        lights.push_back(std::move(json));
    }
    if (!lights.empty())
        document.extend_top("KHR_lights_punctual", Json::object({{"lights", Json::array(std::move(lights))}}));
}

// An origin cannot move where a clip, a skin, a camera, a light or another instance of the mesh relies on it.
std::vector<pack::Float3> choose_shifts(const pack::ModelView& model, std::span<const exporting::Piece> pieces,
                                        const std::vector<bool>& animated) {
    std::vector<pack::Float3> shifts;
    for (std::size_t node = 0; node < model.nodes.size(); ++node)
        shifts.push_back(animated[node] ? pack::Float3{} : model.nodes[node].pivot);
    for (const pack::Camera& camera : model.cameras) shifts[camera.node] = {};
    for (const pack::Light& light : model.lights) shifts[light.node] = {};
    for (const exporting::Piece& piece : pieces) {
        if (piece.binding != pack::none && (piece.draw->influences != 0 || piece.draw->palette.count == 1)) continue;
        const std::span<const std::uint32_t> palette = pack::slice(model.palettes, piece.draw->palette);
        for (const std::uint32_t binding : piece.binding == pack::none ? palette : std::span(&piece.binding, 1))
            shifts[model.bindings[binding].node] = {};
    }
    for (const pack::Binding& binding : model.bindings) {
        if (binding.is_joint != 0) shifts[binding.node] = {};
    }
    return shifts;
}

}  // namespace

std::uint32_t Hierarchy::add(Document& document, Json node, std::uint32_t parent) {
    parents.push_back(parent);
    return document.add("nodes", std::move(node));
}

Hierarchy add_nodes(const ExportSource& source, std::span<const exporting::Piece> pieces, Document& document) {
    const pack::ModelView& model = source.model;
    std::vector<bool> animated(model.nodes.size());
    for (const pack::Track& track : model.animation.tracks) {
        if (track.kind() != pack::TrackKind::frames) animated[track.target()] = true;
    }
    Hierarchy hierarchy{.shifts = choose_shifts(model, pieces, animated)};
    for (const pack::Node& node : model.nodes)
        hierarchy.add(document, Json::object({{"name", model.text(node.name)}}), node.parent);

    for (std::uint32_t index = 0; index < model.nodes.size(); ++index) {
        const pack::Node& node = model.nodes[index];
        pack::Float3 origin = runtime::transform_point(node.transform, hierarchy.shifts[index]);
        if (node.parent != pack::none) origin = runtime::add_scaled(origin, hierarchy.shifts[node.parent], -1);
        if (animated[index] || !is_sheared(node)) {
            set_placement(document.at("nodes", index), origin, node.rotation, node.scale);
            continue;
        }
        const Unsheared parts = remove_shear(node.transform);
        Json outer = Json::object({{"name", fmt::format("{} (shear)", model.text(node.name))}});
        set_placement(outer, origin, parts.outer, parts.scale);
        const std::uint32_t added = hierarchy.add(document, std::move(outer), node.parent);
        hierarchy.parents[index] = added;
        hierarchy.sheared.insert(index);
        set_placement(document.at("nodes", index), {}, parts.inner, {1, 1, 1});
    }
    add_cameras(model, document);
    add_lights(model, document);
    return hierarchy;
}

}  // namespace kiln::gltf
