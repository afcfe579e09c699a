#pragma once

#include <map>

#include "importers/ice/records.h"

namespace kiln::ice {

// One Biped: the joints that its skins and motions share.
class Character {
public:
    // For messages about it.
    explicit Character(Location declared_at) : at_(std::move(declared_at)) {}

    void add_bones(std::span<const BoneLink> links);
    // A bone that the scene holds as a node, which then is the joint and gives its pose.
    void set_bone_node(std::uint32_t bone, std::uint32_t node, const Mat4& world);

    // Call these in order. Bones with no node get one, posed by the first frame of `pose`, which may be null.
    void add_joints(Scene& scene, const Motion* pose);
    std::uint32_t skin() const { return skin_; }
    // Gives a skin's mesh its points, in the world, and its weights.
    void place_points(Geometry& geometry, const Location& at) const;
    Clip make_clip(const Scene& scene, const Motion& motion, std::string name, float frame_rate) const;

private:
    struct Joint {
        std::uint32_t bone = 0;
        std::uint32_t parent = no_index;  // an earlier joint
        std::uint32_t node = no_index;
        Mat4 world{1};
    };

    void sort_joints();
    // For each joint, its frames in the motion, or null.
    std::vector<const BoneMotion*> match(const Motion& motion) const;

    Location at_;
    std::map<std::uint32_t, std::uint32_t> parent_by_bone_;
    std::map<std::uint32_t, Joint> posed_by_bone_;
    std::vector<Joint> joints_;
    std::map<std::uint32_t, std::uint32_t> joint_by_bone_;
    std::uint32_t skin_ = no_index;
};

}  // namespace kiln::ice
