#pragma once

#include <optional>
#include <span>

#include "formats/scene/clip.h"

namespace kiln::anim {

// Every time at which the clip has a key, rising. One at which some track jumps appears twice.
std::vector<float> make_timeline(const Clip& clip);

struct PlacedKey {
    std::uint32_t source;      // its index among the track's keys
    std::uint32_t time_index;  // in the timeline
};
// Of several keys at one time, only the first and the last can ever show, and only those are kept.
std::vector<PlacedKey> place_keys(std::span<const float> times, std::span<const float> timeline);

// Rounding could reverse a step of about half a turn. Gives the clip with a key in the middle of each such step, or
// nothing if it has none.
std::optional<Clip> split_half_turns(const Clip& clip);

// When to compare a cooked clip with its source: at its keys, on both sides of its jumps, and between them, more
// closely where it turns fast. Their number grows only with the longest track.
std::vector<float> measuring_times(const Clip& clip, std::span<const float> timeline);

}  // namespace kiln::anim
