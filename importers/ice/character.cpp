#include "importers/ice/character.h"

#include <algorithm>

#include "formats/base/input_limits.h"
#include "importers/common/hierarchy.h"
#include "importers/ice/clip_builder.h"

namespace kiln::ice {

void Character::add_bones(std::span<const BoneLink> links) {
    for (const BoneLink link : links) {
        if (link.bone != no_index) parent_by_bone_.try_emplace(link.bone, link.parent);
    }
    check_limit(Limit::joints, parent_by_bone_.size(), at_);
}

void Character::set_bone_node(std::uint32_t bone, std::uint32_t node, const Mat4& world) {
    posed_by_bone_.try_emplace(bone, Joint{.bone = bone, .node = node, .world = world});
}

void Character::sort_joints() {
    std::vector<std::uint32_t> bones;
    for (const auto& [bone, parent] : parent_by_bone_) bones.push_back(bone);
    std::vector<std::uint32_t> parents;
    for (const auto& [bone, parent] : parent_by_bone_) {
        const auto at = std::ranges::lower_bound(bones, parent);
        parents.push_back(at != bones.end() && *at == parent ? static_cast<std::uint32_t>(at - bones.begin())
                                                             : no_index);
    }
    const ParentsFirst sorted = sort_parents_first(parents);
    if (!sorted.loops.empty()) fail(at_, "parent-cycle", "bone {} is its own ancestor", bones[sorted.loops[0]]);
    for (const std::uint32_t index : sorted.order) {
        const auto posed = posed_by_bone_.find(bones[index]);
        Joint joint = posed == posed_by_bone_.end() ? Joint{bones[index]} : posed->second;
        if (parents[index] != no_index) joint.parent = sorted.positions[parents[index]];
        joint_by_bone_[joint.bone] = append(joints_, joint);
    }
}

std::vector<const BoneMotion*> Character::match(const Motion& motion) const {
    std::vector<const BoneMotion*> matched(joints_.size());
    for (const BoneMotion& bone : motion.bones) {
        if (const auto joint = joint_by_bone_.find(bone.bone); joint != joint_by_bone_.end())
            matched[joint->second] = &bone;
    }
    return matched;
}

void Character::add_joints(Scene& scene, const Motion* pose) {
    sort_joints();
    const Motion no_motion;
    const std::vector<const BoneMotion*> frames = match(pose ? *pose : no_motion);
    Skin skin;
    for (std::size_t i = 0; i < joints_.size(); ++i) {
        Joint& joint = joints_[i];
        if (joint.node == no_index) {
            if (!frames[i]) {
                fail(at_, "no-pose",
                     "nothing gives bone {} a pose; export the Biped's parts or its motion with the scene, "
                     "or put a motion file named SCENE_NAME.zcb beside it",
                     joint.bone);
            }
            const Joint* parent = joint.parent == no_index ? nullptr : &joints_[joint.parent];
            const Mat4 above = parent ? parent->world : Mat4(1);
            const Mat4 stored = to_matrix(frames[i]->frames[0]);
            joint.world = pose->local ? above * stored : stored;
            joint.node = append(scene.nodes,
                                {.name = fmt::format("bone_{}", joint.bone),
                                 .parent = parent ? parent->node : no_index,
                                 .transform = pose->local ? stored : affine_inverse(above).value_or(Mat4(1)) * stored});
        }
        skin.joints.push_back(joint.node);
        skin.inverse_binds.push_back(affine_inverse(joint.world).value_or(Mat4(1)));
    }
    skin_ = append(scene.skins, std::move(skin));
}

void Character::place_points(Geometry& geometry, const Location& at) const {
    Mesh& mesh = geometry.mesh;
    for (const std::uint32_t end : geometry.weight_ends) {
        Vec3 point(0);
        while (mesh.weights.influences.size() < end) {
            const BoneWeight& each = geometry.weights[mesh.weights.influences.size()];
            const auto joint = joint_by_bone_.find(each.bone);
            if (joint == joint_by_bone_.end())
                fail(at, "bad-index", "a weight names bone {}, which is not in the skeleton", each.bone);
            point += each.weight * transform_point(joints_[joint->second].world, each.offset);
            mesh.weights.influences.push_back({joint->second, std::max(each.weight, 0.0F)});
        }
        mesh.points.push_back(point);
    }
    mesh.weights.ends = geometry.weight_ends;
}

Clip Character::make_clip(const Scene& scene, const Motion& motion, std::string name, float frame_rate) const {
    check_limit(Limit::frames, motion.frame_count, at_);
    ClipBuilder clip(std::move(name), frame_rate);
    const std::vector<const BoneMotion*> frames = match(motion);
    for (std::size_t i = 0; i < joints_.size(); ++i) {
        // A local motion is relative to the Biped's parent, and its root to the world, whatever that hangs from in Max.
        if (frames[i])
            clip.move_node(joints_[i].node, frames[i]->frames, 1, motion.local && joints_[i].parent != no_index);
    }
    return clip.finish(scene, at_);
}

}  // namespace kiln::ice
