#pragma once

#include <string>
#include <vector>

#include "formats/scene/vectors.h"

namespace kiln::obj {

// What follows a statement such as `map_Kd`.
struct MapOptions {
    std::string name;  // of the image, spaces included
    Vec2 offset{0};
    Vec2 scale{1};
    float bump_multiplier = 1;
    bool clamp = false;
    char channel = 0;                  // of -imfchan: r, g, b, m, l or z
    std::string type;                  // of a reflection map: "sphere", "cube_top", ...
    std::vector<std::string> ignored;  // options that would change the picture, and that kiln does not apply
};

// Options may stand before the name or after it.
MapOptions read_map_options(std::string_view rest);

}  // namespace kiln::obj
