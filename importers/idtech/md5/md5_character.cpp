#include "importers/idtech/md5/md5_character.h"

#include <algorithm>
#include <set>

#include "formats/base/input_limits.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "formats/scene/scene_pose.h"
#include "importers/common/find_matching.h"
#include "importers/idtech/materials/material_library.h"
#include "importers/idtech/md5/md5_anim.h"
#include "importers/idtech/md5/md5_mesh.h"

namespace kiln::idtech {
namespace {

class CharacterBuilder {
public:
    CharacterBuilder(const std::string& mesh_path, const ModelDef& def, GameFiles& game)
        : mesh_path_(mesh_path),
          def_(def),
          game_(game),
          diagnostics_(game.diagnostics()),
          model_(read_md5_mesh(game.context().read_text(mesh_path), def.offset, diagnostics_)),
          library_(game, HomeEngine::doom) {}

    Scene build(const ImportOptions& options) {
        dress(options.skin);
        for (const ChannelDef& channel : def_.channels) add_channel(channel);
        for (const AnimDef& anim : def_.anims) add_declared_clip(anim);
        for (const std::string& glob : options.anims) add_matching_clips(glob);
        return std::move(model_.scene);
    }

private:
    Look look_of(const Declaration& declaration) {
        const DoomSkin skin = parse_doom_skin(declaration, diagnostics_);
        Look look{skin.name, model_.materials};
        for (MaterialName& material : look.meshes) {
            const MaterialName* replacement = skin.replacement(material.name);
            if (replacement && !library_.is_hidden(material)) material = *replacement;
        }
        return look;
    }

    // By name, the skins that say they are for this model, and those for no model that swap one of its materials.
    std::map<std::string, const Declaration*> skins_on_offer() {
        std::set<std::string> subjects;
        if (!def_.name.empty()) subjects.insert(def_.name);
        if (def_.mesh) subjects.insert(def_.mesh->text);
        if (const auto& folder = game_.search_path().source_folder; !def_.mesh) {
            subjects.insert(join_path(folder.value_or("."), file_name(mesh_path_)));
        }
        for (const MaterialName& material : model_.materials) {
            if (!material.name.empty()) subjects.insert(material.name);
        }
        std::map<std::string, const Declaration*> skins;
        for (const std::string& subject : subjects) {
            for (const Declaration* skin : game_.find_skins_for(subject)) skins[stem_key(skin->name())] = skin;
        }
        return skins;
    }

    const Declaration* choose_skin(const std::string& asked_for,
                                   const std::map<std::string, const Declaration*>& skins) {
        if (!asked_for.empty()) {
            if (const Declaration* skin = game_.find_declaration(DeclarationKind::skin, asked_for)) return skin;
            for (const auto& [name, skin] : skins) {
                if (file_name(name) == stem_key(asked_for)) return skin;
            }
            diagnostics_.warn({game_.context().path}, "missing-skin",
                              "no script declares the skin '{}'; using the model's usual materials", asked_for);
        }
        if (!def_.skin || def_.skin->text.empty()) return nullptr;
        const Declaration* skin = game_.find_declaration(DeclarationKind::skin, def_.skin->text);
        if (!skin) {
            diagnostics_.warn(def_.skin->location, "missing-skin",
                              "no script declares the skin '{}'; using the mesh's own materials", def_.skin->text);
        }
        return skin;
    }

    void dress(const std::string& asked_for) {
        std::map<std::string, const Declaration*> skins = skins_on_offer();
        const Declaration* worn = choose_skin(asked_for, skins);
        if (worn) skins[stem_key(worn->name())] = worn;
        std::vector<Look> variants;
        for (const auto& [name, skin] : skins) {
            Look look = look_of(*skin);
            const bool changes_nothing =
                std::ranges::equal(look.meshes, model_.materials, {}, &MaterialName::name, &MaterialName::name);
            if (skin == worn || !changes_nothing) variants.push_back(std::move(look));
        }
        dress_scene(model_.scene, library_, worn ? look_of(*worn) : Look{"", model_.materials}, variants);
    }

    void add_channel(const ChannelDef& channel) {
        const std::span<const Node> joints = model_.joints();
        std::vector<bool> chosen(joints.size());
        for (const Written& term : channel.terms) {
            std::string_view name = term.text;
            const bool adds = !name.starts_with('-');
            if (!adds) name.remove_prefix(1);
            const bool with_descendants = name.starts_with('*');
            if (with_descendants) name.remove_prefix(1);
            std::vector<bool> named(joints.size());
            for (std::size_t i = 0; i < joints.size(); ++i) {
                named[i] = equal_ignoring_case(joints[i].name, name) ||
                           (with_descendants && joints[i].parent != no_index && named[joints[i].parent]);
                if (named[i]) chosen[i] = adds;
            }
            if (std::find(named.begin(), named.end(), true) == named.end()) {
                diagnostics_.warn(term.location, "unknown-joint",
                                  "the mesh has no joint '{}'; the channel does without", name);
            }
        }
        NodeSet& set = model_.scene.node_sets.emplace_back(NodeSet{.name = channel.name});
        for (std::uint32_t i = 0; i < joints.size(); ++i) {
            if (chosen[i]) set.nodes.push_back(i);
        }
    }

    // Null, after a warning, if the file is for another skeleton.
    Clip* add_clip(const std::string& path, const std::string& name, const Location& named_at) {
        Md5Animation animation = read_md5_animation(game_.context().read_text(path), diagnostics_);
        if (const std::optional<std::string> difference = fit_to_skeleton(animation, model_.joints())) {
            diagnostics_.warn(named_at, "other-skeleton", "'{}' is for another skeleton than '{}': {}; skipping '{}'",
                              path, mesh_path_, *difference, name);
            return nullptr;
        }
        for (NodeTrack& track : animation.clip.node_tracks) {
            key_bytes_ += (track.translation.times.size() + track.rotation.times.size()) * sizeof(Quat);
            if (model_.scene.nodes[track.node].parent != no_index) continue;
            for (Vec3& position : track.translation.values) position += def_.offset;
        }
        // A short script can name one long file any number of times.
        check_limit(Limit::inflated_size, key_bytes_, named_at);
        animation.clip.name = name;
        clip_files_.insert(absolute_path(path));
        clip_names_.insert(name);
        return &model_.scene.clips.emplace_back(std::move(animation.clip));
    }

    void add_declared_clip(const AnimDef& anim) {
        for (const Written& target : std::span(anim.files).subspan(1)) {
            diagnostics_.dropped(target.location, "an animation's further blend targets");
            // Reading it marks it as part of this model, so that a folder does not cook it by itself.
            if (const auto path = game_.find_file(target.text, target.location)) game_.context().files.read(*path);
        }
        const Written& file = anim.files[0];
        const std::optional<std::string> path = game_.find_file(file.text, file.location);
        if (!path) {
            diagnostics_.warn(file.location, "missing-anim",
                              "no file '{}' in {} (--root adds a game folder or archive); skipping '{}'", file.text,
                              game_.context().resolver.searched_folders(file.location), anim.name);
            return;
        }
        Clip* clip = add_clip(*path, anim.name, file.location);
        if (!clip) return;
        clip->alias = anim.alias;
        for (const FrameCommand& command : anim.commands) {
            const std::int64_t frame = std::clamp<std::int64_t>(command.frame, 1, clip->frame_count);
            if (frame != command.frame) {
                diagnostics_.warn(command.location, "bad-event-frame",
                                  "'{}' has frames 1 to {}, and no frame {}; moving the event to frame {}", anim.name,
                                  clip->frame_count, command.frame, frame);
            }
            clip->events.emplace_back(command.event).frame = static_cast<std::uint32_t>(frame - 1);
        }
        std::ranges::stable_sort(clip->events, {}, &ClipEvent::frame);
    }

    void add_matching_clips(const std::string& glob) {
        ImportContext& context = game_.context();
        std::vector<std::string> folders{parent_folder(mesh_path_), "."};
        for (const GameRoot& root : game_.search_path().roots) {
            folders.insert(folders.end(), root.layers.begin(), root.layers.end());
        }
        std::vector<std::string> paths;
        for (auto folder = folders.begin(); folder != folders.end() && paths.empty(); ++folder) {
            paths = find_matching_files(context.files, *folder, glob);
            std::erase_if(paths, [](const std::string& path) { return file_extension(path) != ".md5anim"; });
        }
        if (paths.empty()) {
            diagnostics_.warn({context.path}, "no-anims",
                              "--anims '{}' matches no .md5anim beside the mesh, in the current folder or in a root",
                              glob);
        }
        for (const std::string& path : paths) {
            if (clip_files_.contains(absolute_path(path))) continue;
            const std::string stem = to_utf8(file_stem(path));
            std::string name = stem;
            for (int repeat = 2; clip_names_.contains(name); ++repeat) name = fmt::format("{}_{}", stem, repeat);
            add_clip(path, name, {path});
        }
    }

    const std::string& mesh_path_;
    const ModelDef& def_;
    GameFiles& game_;
    Diagnostics& diagnostics_;
    Md5Model model_;
    MaterialLibrary library_;
    std::set<std::string> clip_files_;
    std::set<std::string> clip_names_;
    std::uint64_t key_bytes_ = 0;
};

}  // namespace

Scene build_md5_character(const std::string& mesh_path, const ModelDef& def, GameFiles& game, bool with_options) {
    return CharacterBuilder(mesh_path, def, game).build(with_options ? game.context().options : ImportOptions());
}

void attach_to_joint(Scene& scene, std::uint32_t joint, Scene part, const std::string& name) {
    const Mat4 upright = to_matrix({.rotation = glm::conjugate(decompose(rest_pose(scene).world[joint]).rotation)});
    const std::uint32_t mount = append(scene.nodes, {name, joint, upright});
    const auto shift = [](std::uint32_t& index, std::size_t by) {
        if (index != no_index) index += static_cast<std::uint32_t>(by);
    };
    for (Node& node : part.nodes) {
        node.parent = node.parent == no_index ? mount : node.parent + mount + 1;
        shift(node.mesh, scene.meshes.size());
        shift(node.skin, scene.skins.size());
        scene.nodes.push_back(std::move(node));
    }
    for (Skin& skin : part.skins) {
        for (std::uint32_t& node : skin.joints) shift(node, mount + 1);
        scene.skins.push_back(std::move(skin));
    }
    for (Mesh& mesh : part.meshes) {
        for (std::uint32_t& material : mesh.face_materials) shift(material, scene.materials.size());
        scene.meshes.push_back(std::move(mesh));
    }
    for (Material& material : part.materials) {
        const std::uint32_t index = append(scene.materials, std::move(material));
        for (MaterialVariant& variant : scene.variants) variant.materials.push_back(index);
    }
}

}  // namespace kiln::idtech
