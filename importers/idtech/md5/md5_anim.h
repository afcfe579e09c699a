#pragma once

#include <optional>

#include "formats/scene/scene.h"
#include "importers/idtech/md5/md5_text.h"

namespace kiln::idtech {

struct Md5Animation {
    std::vector<Md5Joint> joints;  // parents first
    Clip clip;                     // unnamed, with a track for each joint in order
};

Md5Animation read_md5_animation(const TextFile& file, Diagnostics& diagnostics);

// A bare skeleton, at rest in the first frame, with the one clip.
Scene skeleton_scene(Md5Animation animation);

// Says how the animation's skeleton differs from that of `joints`, or is empty if it has the same joints with the same
// parents in any order. In that case the clip's tracks are renumbered for `joints`.
std::optional<std::string> fit_to_skeleton(Md5Animation& animation, std::span<const Node> joints);

}  // namespace kiln::idtech
