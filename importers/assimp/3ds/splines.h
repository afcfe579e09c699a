#pragma once

#include "importers/assimp/3ds/file_3ds.h"

namespace kiln::three_ds {

// The format stores no rate.
inline constexpr float frames_per_second = 30;

// These sample a track's spline at each frame, with `first_frame` at time 0. A track that never changes gives no keys.
Keys<Vec3> sample_vectors(const Track& track, std::int32_t first_frame);
Keys<Quat> sample_rotations(const Track& track, std::int32_t first_frame);

// The rotation of a key's value.
Quat rotation_step(Vec3 value);

}  // namespace kiln::three_ds
