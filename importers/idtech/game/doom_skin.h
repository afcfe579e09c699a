#pragma once

#include <map>
#include <string>
#include <vector>

#include "importers/idtech/game/script.h"

namespace kiln::idtech {

// A material's name, and where it is written.
struct MaterialName {
    std::string name;
    Location location;
};

// A Doom 3 `skin`: materials to draw in place of others.
struct DoomSkin {
    std::string name;
    std::vector<std::string> models;            // the stem_key of each mesh or model that it says it is for
    std::map<std::string, MaterialName> swaps;  // by stem_key; "*" stands for any other material

    // Null if the skin leaves that material alone.
    const MaterialName* replacement(std::string_view material) const;
};

DoomSkin parse_doom_skin(const Declaration& declaration, Diagnostics& diagnostics);

}  // namespace kiln::idtech
