#include "importers/idtech/md3/md3_assembly.h"

#include <algorithm>
#include <set>

#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "formats/scene/transform.h"
#include "importers/idtech/materials/material_library.h"

namespace kiln::idtech {
namespace {

// "gun" for "gun_1", which is a coarser version of it.
std::string_view without_detail_level(std::string_view stem) {
    return stem.ends_with("_1") || stem.ends_with("_2") ? stem.substr(0, stem.size() - 2) : stem;
}

// A part that lacks the skin wears its default one, and a surface that a skin leaves out keeps its stored shader.
void add_to_look(Look& look, const Md3Assembly::Part& part, const Scene& scene) {
    auto skin = part.skins.find(look.name);
    if (skin == part.skins.end()) skin = part.skins.find("default");
    for (std::size_t i = 0; i < part.shaders.size(); ++i) {
        const MaterialName* shader =
            skin == part.skins.end() ? nullptr : skin->second.shader_of(scene.meshes[part.first_mesh + i].name);
        look.meshes.push_back(shader ? *shader : part.shaders[i]);
    }
}

}  // namespace

std::uint32_t Md3Assembly::Part::tag_node(std::string_view name) const {
    const auto tag =
        std::ranges::find_if(tags, [&](const Md3Tag& each) { return equal_ignoring_case(each.name, name); });
    return tag == tags.end() ? no_index : first_tag_node + static_cast<std::uint32_t>(tag - tags.begin());
}

std::map<std::string, QuakeSkin> Md3Assembly::read_skins(const std::string& path,
                                                         const std::vector<Md3Surface>& surfaces) {
    const std::string stem = to_lower(file_stem(path));
    std::map<std::string, QuakeSkin> skins;
    for (const std::string_view owner : std::set<std::string_view, std::greater<>>{stem, without_detail_level(stem)}) {
        const std::string prefix = fmt::format("{}_", owner);
        for (const std::string& file : game_.list_beside("*.skin")) {
            if (!starts_with_ignoring_case(file_name(file), prefix)) continue;
            const std::string name = to_lower(to_utf8(file_stem(file).substr(prefix.size())));
            // "gun_barrel_default.skin" belongs to gun_barrel.md3, if there is one.
            const std::size_t last_word = name.rfind('_');
            if (last_word != std::string::npos && game_.find_beside(prefix + name.substr(0, last_word) + ".md3"))
                continue;
            QuakeSkin skin = parse_quake_skin(game_.context().read_text(file));
            if (std::ranges::any_of(surfaces, [&](const Md3Surface& each) { return skin.shader_of(each.mesh.name); })) {
                skins.try_emplace(name, std::move(skin));
            } else if (name == "default" && !surfaces.empty()) {
                game_.diagnostics().warn({file}, "bad-skin", "this names no surface of '{}', such as '{}'; ignoring it",
                                         path, surfaces[0].mesh.name);
            }
        }
    }
    return skins;
}

const Md3Assembly::Part& Md3Assembly::add_part(const std::string& path, std::uint32_t parent) {
    Md3File file = read_md3(game_.context().files.read(path).bytes(), path, game_.diagnostics());
    Part& part = *parts_.emplace_back(std::make_unique<Part>());
    part.frame_names = std::move(file.frame_names);
    part.skins = read_skins(path, file.surfaces);
    part.first_mesh = static_cast<std::uint32_t>(scene_.meshes.size());
    for (Md3Surface& surface : file.surfaces) {
        Node node{.name = surface.mesh.name, .parent = parent};
        node.mesh = append(scene_.meshes, std::move(surface.mesh));
        scene_.nodes.push_back(std::move(node));
        part.shaders.push_back(std::move(surface.shader));
    }
    part.first_tag_node = static_cast<std::uint32_t>(scene_.nodes.size());
    for (Md3Tag& tag : file.tags) {
        if (parent != no_index && equal_ignoring_case(tag.name, scene_.nodes[parent].name)) continue;
        scene_.nodes.push_back({tag.name, parent, tag.frames[0]});
        part.tags.push_back(std::move(tag));
    }
    return part;
}

void Md3Assembly::animate(Clip& clip, const Part& part, std::span<const std::uint32_t> frames) const {
    const auto time_of = [&](std::size_t key) { return static_cast<float>(key) / clip.frame_rate; };
    for (std::uint32_t mesh = part.first_mesh; mesh < part.first_mesh + part.shaders.size(); ++mesh) {
        if (scene_.meshes[mesh].frames.empty()) continue;
        MeshTrack& track = clip.mesh_tracks.emplace_back(MeshTrack{.mesh = mesh});
        for (std::size_t key = 0; key < frames.size(); ++key) track.frames.add(time_of(key), frames[key]);
    }
    for (std::uint32_t tag = 0; tag < part.tags.size(); ++tag) {
        NodeTrack& track = clip.node_tracks.emplace_back(NodeTrack{.node = part.first_tag_node + tag});
        for (std::size_t key = 0; key < frames.size(); ++key) {
            const Transform pose = decompose(part.tags[tag].frames[frames[key]]);
            track.translation.add(time_of(key), pose.translation);
            track.rotation.add(time_of(key), pose.rotation);
            track.scale.add(time_of(key), glm::sign(pose.scale));  // the axes are of unit length, but may mirror
        }
    }
}

Scene Md3Assembly::finish(std::vector<Clip> clips) {
    std::set<std::string> names;
    for (const auto& part : parts_) {
        for (const auto& skin : part->skins) names.insert(skin.first);
    }
    const auto look_named = [&](const std::string& name) {
        Look look{.name = name};
        for (const auto& part : parts_) add_to_look(look, *part, scene_);
        return look;
    };
    const std::string asked_for = to_lower(game_.context().options.skin);
    if (!asked_for.empty() && !names.contains(asked_for) && !scene_.meshes.empty()) {
        game_.diagnostics().warn({game_.context().path}, "missing-skin",
                                 "there is no skin '{}' beside the model; using its usual materials", asked_for);
    }
    std::vector<Look> variants;
    if (names != std::set<std::string>{"default"})
        std::ranges::transform(names, std::back_inserter(variants), look_named);
    MaterialLibrary library(game_, HomeEngine::quake);
    dress_scene(scene_, library, look_named(asked_for.empty() ? "default" : asked_for), variants);
    scene_.clips = std::move(clips);
    return std::move(scene_);
}

}  // namespace kiln::idtech
