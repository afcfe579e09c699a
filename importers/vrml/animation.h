#pragma once

#include "importers/vrml/scene_builder.h"

namespace kiln::vrml {

// Turns routes from a TimeSensor through an interpolator to a Transform or Coordinate into clips, one for each sensor.
class Animator {
public:
    // Follows the routes of every file that is drawn, and reports those of any other kind.
    explicit Animator(SceneBuilder& builder);

    bool drives(const Element& target) const { return drives_.contains(&target); }

    // Adds the nodes and tracks of one use of a driven Transform, and returns the node that takes its children.
    std::uint32_t add_transform(const Element& transform, std::string_view name, std::uint32_t parent);
    // Gives frames to the set's mesh, which must be the next one added to the scene.
    void add_frames(const Element& coordinates, FaceSet& set);

    // Names and times the clips that drive something, and moves them into the scene.
    void finish();

private:
    struct Drive {
        std::uint32_t clip;
        const Element* interpolator;
        std::string_view field;
    };

    void add_drive(const Element& sensor, const Element& interpolator, Socket target);
    std::vector<float> key_times(const Drive& drive, std::size_t value_count);
    void add_track(const Drive& drive, NodeTrack& track, Vec3 center);

    SceneBuilder& builder_;
    std::vector<Clip> clips_;
    std::vector<const Element*> sensors_;  // for each clip
    std::unordered_map<const Element*, std::uint32_t> clip_of_sensor_;
    std::unordered_map<const Element*, std::vector<Drive>> drives_;  // by target
    std::uint64_t stored_keys_ = 0;
    std::uint64_t stored_points_ = 0;
};

}  // namespace kiln::vrml
