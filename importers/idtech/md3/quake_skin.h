#pragma once

#include <map>
#include <string>

#include "importers/idtech/game/doom_skin.h"

namespace kiln::idtech {

// A Quake 3 .skin file: a shader for each surface.
struct QuakeSkin {
    std::map<std::string, MaterialName> shaders;  // by the surface's name in lower case

    // Null if the skin leaves that surface out.
    const MaterialName* shader_of(std::string_view surface) const;
};

QuakeSkin parse_quake_skin(const TextFile& file);

}  // namespace kiln::idtech
