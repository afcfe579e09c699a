#pragma once

#include <optional>

#include "cookers/anim/key_grid.h"
#include "formats/scene/clip.h"

namespace kiln::anim {

// These give the fewest bytes that they find within `tolerance` of the keys, or nothing if the value at rest will do.
// `timeline` is the clip's.
std::optional<EncodedTrack> encode_vectors(pack::TrackKind kind, const Keys<Vec3>& keys, const pack::Float3& rest,
                                           std::span<const float> timeline, double tolerance);
std::optional<EncodedTrack> encode_rotations(const Keys<Quat>& keys, const pack::Float4& rest,
                                             std::span<const float> timeline, double tolerance_radians);

// Exact.
std::optional<EncodedTrack> encode_frames(const Keys<std::uint32_t>& keys, std::span<const float> timeline);

}  // namespace kiln::anim
