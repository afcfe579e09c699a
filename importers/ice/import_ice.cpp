#include "importers/ice/import_ice.h"

#include <algorithm>

#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "formats/scene/mesh_editing.h"
#include "importers/common/hierarchy.h"
#include "importers/common/text_file.h"
#include "importers/ice/character.h"
#include "importers/ice/clip_builder.h"
#include "importers/ice/materials.h"

namespace kiln::ice {
namespace {

// The motions in files named STEM_* beside the scene STEM.
std::vector<Motion> read_motions_beside(ImportContext& context) {
    const std::string folder = parent_folder(context.path);
    const std::string prefix = fmt::format("{}_", file_stem(context.path));
    std::vector<Motion> motions;
    for (const FolderEntry& entry : context.files.list(folder, "*_*.{zcb,ice}")) {
        if (entry.is_folder || !starts_with_ignoring_case(entry.name, prefix)) continue;
        const std::string path = join_path(folder, entry.name);
        Diagnostics of_other_file;
        Records records = read_records(context.files.read(path), path, of_other_file);
        if (!records.is_motion_file) continue;
        for (Motion& motion : records.motions) {
            if (motion.name.empty()) motion.name = to_utf8(file_stem(path).substr(prefix.size()));
            motions.push_back(std::move(motion));
        }
    }
    return motions;
}

// A motion has no parents, so its bones lie side by side.
Scene make_motion_scene(const Records& records, const std::string& stem) {
    Scene scene{.up = UpAxis::z};
    if (records.motions.empty())
        fail(records.at(0), "no-geometry", "the motion file holds no motion; it may be cut short");
    for (const Motion& motion : records.motions) {
        std::vector<BoneLink> bones;
        for (const BoneMotion& bone : motion.bones) bones.push_back({bone.bone, no_index});
        Character character(records.at(0));
        character.add_bones(bones);
        character.add_joints(scene, &motion);
        scene.clips.push_back(
            character.make_clip(scene, motion, motion.name.empty() ? stem : motion.name, records.frame_rate));
    }
    return scene;
}

// Only Physique on a Biped exports its bones; anything else leaves them all -1.
bool has_usable_bones(const Geometry& geometry) {
    return std::ranges::find(geometry.weights, no_index, &BoneWeight::bone) == geometry.weights.end();
}

class SceneAssembler {
public:
    SceneAssembler(ImportContext& context, Records records, std::string stem)
        : context_(context),
          records_(std::move(records)),
          stem_(std::move(stem)),
          materials_(context, records_, scene_.materials) {}

    Scene assemble() {
        for (std::uint32_t i = 0; i < records_.nodes.size(); ++i) record_by_id_.try_emplace(records_.nodes[i].id, i);
        record_by_id_.erase(no_index);
        start_at_first_samples();
        add_nodes();
        add_characters();
        for (std::size_t record = 0; record < records_.nodes.size(); ++record) add_mesh(record);
        for (std::size_t record = 0; record < records_.nodes.size(); ++record) add_instance(record);
        add_controllers();
        return std::move(scene_);
    }

private:
    Location locate(const NodeRecord& node) const { return records_.at(node.offset); }

    std::uint32_t find_record(std::uint32_t id) const {
        const auto found = record_by_id_.find(id);
        return found == record_by_id_.end() ? no_index : found->second;
    }

    // A header has the transform of whichever frame was showing at export, so the first sample takes its place.
    void start_at_first_samples() {
        std::erase_if(records_.controllers, [&](const Controller& controller) {
            const bool is_orphan = find_record(controller.owner) == no_index;
            if (is_orphan)
                context_.diagnostics.dropped(records_.at(controller.offset),
                                             "controllers of nodes that were not exported");
            return is_orphan;
        });
        for (Controller& controller : records_.controllers) {
            NodeRecord& owner = records_.nodes[find_record(controller.owner)];
            for (Transform& sample : controller.transforms) {
                sample = from_stored(sample, owner.swapped);
                if (!controller.has_scale) sample.scale = owner.transform.scale;
            }
            if (!controller.transforms.empty()) owner.transform = controller.transforms[0];
            for (std::vector<Vec3>& shape : controller.shapes) {
                for (Vec3& point : shape) point = unswap(point, owner.swapped);
            }
        }
    }

    void add_nodes() {
        std::vector<std::uint32_t> parents;
        for (const NodeRecord& node : records_.nodes) parents.push_back(find_record(node.parent));
        ParentsFirst sorted = sort_parents_first(parents);
        if (!sorted.loops.empty()) {
            const NodeRecord& looped = records_.nodes[sorted.loops[0]];
            fail(locate(looped), "parent-cycle", "'{}' is its own ancestor", looped.name);
        }
        node_of_record_ = std::move(sorted.positions);
        for (const std::uint32_t index : sorted.order) {
            const NodeRecord& record = records_.nodes[index];
            Node node{.name = record.name, .transform = to_matrix(record.transform)};
            if (parents[index] != no_index) node.parent = node_of_record_[parents[index]];
            const Mat4 above = node.parent == no_index ? Mat4(1) : worlds_[node.parent];
            if (!record.local) node.transform = affine_inverse(above).value_or(Mat4(1)) * node.transform;
            if (record.camera) node.camera = append(scene_.cameras, *record.camera);
            if (record.light) node.light = append(scene_.lights, *record.light);
            worlds_.push_back(above * node.transform);
            scene_.nodes.push_back(std::move(node));
        }
    }

    // Old files name no character, and a motion file made from another scene may number it differently.
    template <class Record>
    Character* character_of(const Record& record) {
        const auto found = characters_.size() == 1 ? characters_.begin() : characters_.find(record.character);
        return found == characters_.end() ? nullptr : &found->second;
    }

    void add_characters() {
        for (const NodeRecord& node : records_.nodes) {
            if (!node.is_skin || !node.geometry || !has_usable_bones(*node.geometry)) continue;
            characters_.try_emplace(node.character, locate(node)).first->second.add_bones(node.geometry->skeleton);
        }
        if (characters_.empty())
            return context_.diagnostics.dropped(records_.at(0), "motions that no skin uses", records_.motions.size());
        for (std::size_t record = 0; record < records_.nodes.size(); ++record) {
            NodeRecord& node = records_.nodes[record];
            auto owner = characters_.find(node.character);
            if (owner == characters_.end()) owner = characters_.find(no_index);
            if (!node.bone || node.is_skin || owner == characters_.end()) continue;
            owner->second.set_bone_node(*node.bone, node_of_record_[record], worlds_[node_of_record_[record]]);
            node.geometry.reset();  // the skin covers it
            node.master = no_index;
        }
        std::ranges::move(read_motions_beside(context_), std::back_inserter(records_.motions));
        std::map<const Character*, const Motion*> poses;
        for (const Motion& motion : records_.motions) {
            if (characters_.contains(motion.character)) poses.try_emplace(character_of(motion), &motion);
        }
        for (const Motion& motion : records_.motions) poses.try_emplace(character_of(motion), &motion);
        for (auto& [id, character] : characters_) character.add_joints(scene_, poses[&character]);
        for (const Motion& motion : records_.motions) {
            const Character* character = character_of(motion);
            if (!character) context_.diagnostics.dropped(records_.at(0), "motions that no skin uses");
            if (!character || motion.frame_count == 1) continue;
            scene_.clips.push_back(
                character->make_clip(scene_, motion, motion.name.empty() ? stem_ : motion.name, records_.frame_rate));
        }
    }

    void add_mesh(std::size_t index) {
        NodeRecord& record = records_.nodes[index];
        if (!record.geometry || record.geometry->mesh.corners.empty()) return;
        Geometry& geometry = *record.geometry;
        Node& node = scene_.nodes[node_of_record_[index]];
        if (record.is_skin && has_usable_bones(geometry)) {
            const Character& character = characters_.at(record.character);
            character.place_points(geometry, locate(record));
            node.skin = character.skin();
        } else if (record.is_skin) {
            context_.diagnostics.warn(
                locate(record), "no-bones",
                "the skin '{}' has no bones, since only Physique on a Biped exports them; it stays still", record.name);
            std::uint32_t begin = 0;
            for (const std::uint32_t end : geometry.weight_ends) {
                geometry.mesh.points.push_back(begin < end ? geometry.weights[begin].offset : Vec3(0));
                begin = end;
            }
        }
        // A mirror that is kept in the node reverses the faces by itself; one that is in the points does not.
        const bool node_mirrors = node.skin == no_index && mirrors(worlds_[node_of_record_[index]]);
        if (geometry.mirrored != node_mirrors) reverse_faces(geometry.mesh);
        geometry.mesh.name = record.name;
        materials_.assign(record, geometry.mesh);
        node.mesh = append(scene_.meshes, std::move(geometry.mesh));
    }

    void add_instance(std::size_t index) {
        const NodeRecord& record = records_.nodes[index];
        if (record.master == no_index) return;
        const std::uint32_t master = find_record(record.master);
        if (master == no_index || records_.nodes[master].master != no_index) {
            fail(locate(record), "bad-index", "'{}' is an instance of node {}, which is not a mesh in this file",
                 record.name, record.master);
        }
        Node& node = scene_.nodes[node_of_record_[index]];
        node.mesh = scene_.nodes[node_of_record_[master]].mesh;
        node.skin = scene_.nodes[node_of_record_[master]].skin;
    }

    void add_controllers() {
        ClipBuilder clip(stem_, records_.frame_rate);
        for (Controller& controller : records_.controllers) {
            const std::uint32_t record = find_record(controller.owner);
            const std::uint32_t node = node_of_record_[record];
            if (controller.shapes.empty()) {
                clip.move_node(node, std::move(controller.transforms), controller.spacing,
                               records_.nodes[record].local);
                continue;
            }
            const std::uint32_t shown = scene_.nodes[node].mesh;
            if (shown == no_index || scene_.nodes[node].skin != no_index || !scene_.meshes[shown].frames.empty()) {
                context_.diagnostics.dropped(records_.at(controller.offset),
                                             "morphs of skins, instances and empty nodes");
                continue;
            }
            Mesh& mesh = scene_.meshes[shown];
            if (controller.shapes[0].size() != mesh.points.size()) {
                fail(records_.at(controller.offset), "bad-count", "this morph has {} points, and '{}' has {}",
                     controller.shapes[0].size(), mesh.name, mesh.points.size());
            }
            mesh.points = controller.shapes[0];
            for (std::vector<Vec3>& shape : controller.shapes) mesh.frames.push_back({std::move(shape)});
            clip.play_frames(shown, mesh.frames.size(), controller.spacing);
        }
        if (!clip.empty()) scene_.clips.push_back(clip.finish(scene_, records_.at(0)));
    }

    ImportContext& context_;
    Records records_;
    std::string stem_;
    Scene scene_{.up = UpAxis::z};
    MaterialMaker materials_;
    std::map<std::uint32_t, std::uint32_t> record_by_id_;
    std::vector<std::uint32_t> node_of_record_;
    std::vector<Mat4> worlds_;  // for each node made from a record
    std::map<std::uint32_t, Character> characters_;
};

}  // namespace
}  // namespace kiln::ice

namespace kiln {

ImportedModel import_ice(ImportContext& context) {
    ice::Records records = ice::read_records(context.files.read(context.path), context.path, context.diagnostics);
    std::string stem = to_utf8(file_stem(context.path));
    if (records.is_motion_file) return {ice::make_motion_scene(records, stem), "ice"};
    return {ice::SceneAssembler(context, std::move(records), std::move(stem)).assemble(), "ice"};
}

}  // namespace kiln
