#pragma once

#include <string_view>
#include <vector>

#include "importers/common/text_file.h"

namespace kiln::idtech {

// One row of a Quake 3 player's animation.cfg.
struct PlayerAnimation {
    std::string_view name;
    bool moves_legs = false;
    bool moves_torso = false;
    std::int64_t first_frame = 0;  // in the model that it moves; nothing is checked against that model yet
    std::int64_t frame_count = 0;
    bool backwards = false;
    std::int64_t looping_frames = 0;  // the last ones repeat
    float frame_rate = 1;
    Location location;
};

std::vector<PlayerAnimation> parse_animation_config(const TextFile& file, Diagnostics& diagnostics);

}  // namespace kiln::idtech
