#pragma once

#include "player/runtime/pose.h"

namespace kiln::runtime {

// The time of a frame, rounded as the times of keys are.
inline float frame_time(const pack::Clip& clip, std::uint32_t frame) {
    return static_cast<float>(frame) / clip.frame_rate;
}

// From the first frame to the last, in seconds.
inline float duration(const pack::Clip& clip) {
    return frame_time(clip, clip.frame_count - 1);
}

// Sets the nodes and meshes that the clip drives to their state at `seconds`, and leaves the others alone, so that one
// clip can play over another. With `only`, just the nodes of that set change. This does not loop: a Playhead does.
// In a clip that closes its loop, the frame after duration() leads back to loop_start.
void apply_clip(const pack::ModelView& model, const pack::Clip& clip, float seconds, Pose& pose,
                const pack::NodeSet* only = nullptr);

// The rotation that a value of a rotation track stands for.
Rotation decode_rotation(const Rotation& rest, const Float3& value);

}  // namespace kiln::runtime
