#include "importers/ase/import_ase.h"

#include <algorithm>
#include <cmath>

#include "formats/base/input_limits.h"
#include "formats/base/paths.h"
#include "formats/scene/mesh_editing.h"
#include "formats/scene/scene_pose.h"
#include "formats/scene/transform.h"
#include "importers/ase/materials.h"
#include "importers/ase/normals.h"
#include "importers/common/hierarchy.h"

namespace kiln::ase {
namespace {

// Max keeps a mirror as three negative scales, and its rotation keys are relative to that.
Transform decompose_as_max(Mat4 matrix) {
    const float sign = mirrors(matrix) ? -1 : 1;
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= sign;
    Transform transform = decompose(matrix);
    transform.scale *= sign;
    return transform;
}

// Names need not be unique, so a parent is the nearest earlier object of its name, or else the first later one.
std::vector<std::uint32_t> find_parents(const std::vector<Object>& objects) {
    std::map<std::string_view, std::uint32_t> by_name;
    for (std::uint32_t i = 0; i < objects.size(); ++i) by_name.try_emplace(objects[i].name, i);
    std::vector<std::uint32_t> parents;
    for (std::uint32_t i = 0; i < objects.size(); ++i) {
        const auto parent = objects[i].parent.empty() ? by_name.end() : by_name.find(objects[i].parent);
        parents.push_back(parent == by_name.end() ? no_index : parent->second);
        by_name[objects[i].name] = i;
    }
    return parents;
}

class SceneMaker {
public:
    SceneMaker(ImportContext& context, const TextFile& file, Document document)
        : context_(context),
          file_(file),
          document_(std::move(document)),
          materials_(context, file, document_, scene_.materials) {}

    Scene make() {
        make_nodes();
        const auto count = static_cast<std::uint32_t>(objects_.size());
        for (std::uint32_t node = 0; node < count; ++node) add_mesh(node);
        for (std::uint32_t node = 0; node < count; ++node) add_motion(node);
        for (std::uint32_t node = 0; node < count; ++node) add_frames(node);
        if (!clip_.node_tracks.empty() || !clip_.mesh_tracks.empty()) finish_clip();
        return std::move(scene_);
    }

private:
    Location locate(const Object& object) const { return file_.locate(object.offset); }

    void make_nodes() {
        std::vector<std::uint32_t> parents = find_parents(document_.objects);
        const ParentsFirst sorted = sort_parents_first(parents);
        for (const std::uint32_t looped : sorted.loops) {
            const Object& object = document_.objects[looped];
            context_.diagnostics.warn(locate(object), "parent-cycle",
                                      "'{}' is its own ancestor; it stays in place with no parent", object.name);
            parents[looped] = no_index;
        }
        for (const std::uint32_t index : sorted.order) {
            Object& object = document_.objects[index];
            // A Blender exporter writes a zero row. The vertices are in world space, so nothing is lost.
            if (!affine_inverse(object.world)) object.world = Mat4(1);
            Node node{.name = object.name, .transform = object.world};
            if (parents[index] != no_index) {
                node.parent = sorted.positions[parents[index]];
                node.transform = to_local(node.parent) * object.world;
            }
            if (object.camera) node.camera = append(scene_.cameras, *object.camera);
            if (object.light) node.light = append(scene_.lights, *object.light);
            node_by_name_.try_emplace(object.name, append(scene_.nodes, std::move(node)));
            objects_.push_back(&object);
        }
    }

    Mat4 to_local(std::uint32_t node) const { return affine_inverse(objects_[node]->world).value_or(Mat4(1)); }

    void add_mesh(std::uint32_t node) {
        Object& object = *objects_[node];
        if (!object.still && !object.frames.empty()) object.still = object.frames[0];
        if (!object.still || object.still->mesh.corners.empty()) return;
        if (!adopt_normals(*object.still, object.world)) {
            context_.diagnostics.warn(locate(object), "bad-normals",
                                      "an object's normals do not fit its faces; made anew from its smoothing groups");
        }
        Mesh& mesh = object.still->mesh;
        mesh.name = object.name;
        materials_.assign(object, mesh);
        transform_mesh(mesh, to_local(node));
        if (!mesh.weights.empty()) {
            const std::uint32_t skin = append(scene_.skins, make_skin(object));
            scene_.nodes[node].skin = skin;
        }
        scene_.nodes[node].mesh = append(scene_.meshes, std::move(mesh));
    }

    Skin make_skin(const Object& object) {
        Skin skin;
        for (const std::string& bone : object.still->bones) {
            const auto [entry, is_new] = node_by_name_.try_emplace(bone);
            if (is_new) {
                context_.diagnostics.warn(locate(object), "missing-joint",
                                          "no object is the bone '{}'; it stays still at the origin", bone);
                entry->second = append(scene_.nodes, {.name = bone});
            }
            skin.joints.push_back(entry->second);
            skin.inverse_binds.push_back(entry->second < objects_.size() ? to_local(entry->second) * object.world
                                                                         : object.world);
        }
        return skin;
    }

    float seconds_at(double tick) {
        const double frame = tick / document_.ticks_per_frame - static_cast<double>(document_.first_frame);
        last_key_frame_ = std::max(last_key_frame_, frame);
        return static_cast<float>(frame / document_.frame_rate);
    }

    template <class Value>
    Keys<Value> in_seconds(Keys<Value> keys, const Value* if_empty) {
        for (float& time : keys.times) time = seconds_at(time);
        if (keys.empty() && if_empty) keys.add(0, *if_empty);
        return keys;
    }

    void add_motion(std::uint32_t node) {
        Motion& motion = objects_[node]->motion;
        if (motion.empty()) return;
        const bool mirrored = mirrors(scene_.nodes[node].transform);
        const Transform rest = decompose_as_max(scene_.nodes[node].transform);
        clip_.node_tracks.push_back({node, in_seconds<Vec3>(std::move(motion.positions), nullptr),
                                     in_seconds(std::move(motion.rotations), mirrored ? &rest.rotation : nullptr),
                                     in_seconds(std::move(motion.scales), mirrored ? &rest.scale : nullptr)});
    }

    // Frames are in world space, so whatever the node itself does at that time is taken out of them.
    void add_frames(std::uint32_t node) {
        Object& object = *objects_[node];
        if (object.frames.empty() || scene_.nodes[node].mesh == no_index) return;
        Mesh& mesh = scene_.meshes[scene_.nodes[node].mesh];
        const auto differs = [&](const MeshBlock& frame) { return frame.mesh.points.size() != mesh.points.size(); };
        if (std::ranges::any_of(object.frames, differs) || !mesh.weights.empty()) {
            context_.diagnostics.warn(
                locate(object), "bad-frames", "the animated meshes of '{}' {}; they are left out", object.name,
                mesh.weights.empty() ? "differ in their number of vertices" : "repeat its skinning");
            return;
        }
        std::ranges::stable_sort(object.frames, {}, &MeshBlock::tick);
        MeshTrack track{scene_.nodes[node].mesh};
        for (MeshBlock& frame : object.frames) {
            const float seconds = seconds_at(static_cast<double>(frame.tick));
            const auto [pose, is_new] = worlds_by_tick_.try_emplace(clip_.node_tracks.empty() ? 0 : frame.tick);
            if (is_new) pose->second = pose_at(scene_, {.node_tracks = clip_.node_tracks}, seconds).world;
            const Mat4 inverse = affine_inverse(pose->second[node]).value_or(Mat4(1));
            for (Vec3& point : frame.mesh.points) point = transform_point(inverse, point);
            track.frames.add(seconds, append(mesh.frames, {std::move(frame.mesh.points)}));
        }
        clip_.mesh_tracks.push_back(std::move(track));
    }

    void finish_clip() {
        const auto declared = static_cast<double>(document_.last_frame - document_.first_frame);
        const auto frames =
            static_cast<std::uint64_t>(std::min(declared > 0 ? declared : std::ceil(last_key_frame_), 1e18)) + 1;
        check_limit(Limit::frames, frames, file_.locate(0));
        clip_.name = to_utf8(file_stem(file_.path()));
        clip_.frame_count = static_cast<std::uint32_t>(frames);
        clip_.frame_rate = document_.frame_rate;
        scene_.clips.push_back(std::move(clip_));
    }

    ImportContext& context_;
    const TextFile& file_;
    Document document_;
    Scene scene_{.up = UpAxis::z};
    MaterialTable materials_;
    std::vector<Object*> objects_;  // for each node, but for bones that no object declares
    std::map<std::string, std::uint32_t> node_by_name_;
    Clip clip_;
    double last_key_frame_ = 0;
    std::map<std::int64_t, std::vector<Mat4>> worlds_by_tick_;
};

}  // namespace
}  // namespace kiln::ase

namespace kiln {

ImportedModel import_ase(ImportContext& context) {
    const TextFile file = context.read_text(context.path);
    // Aseprite's drawings share the extension.
    if (file.text().substr(0, 16).find('\0') != std::string_view::npos) {
        fail(file.locate(0), "unknown-format",
             "this is binary data, perhaps an Aseprite drawing, and not a 3ds Max ASCII export");
    }
    return {ase::SceneMaker(context, file, ase::parse(file, context.diagnostics)).make(), "ase"};
}

}  // namespace kiln
