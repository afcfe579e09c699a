#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/scene/clip.h"
#include "importers/idtech/game/game_files.h"

namespace kiln::idtech {

// A word of a script, and where it is written.
struct Written {
    std::string text;
    Location location;
};

struct FrameCommand {
    std::int64_t frame = 0;  // as written: from 1
    ClipEvent event;
    Location location;
};

struct AnimDef {
    std::string name;
    std::string alias;
    std::vector<Written> files;  // the clip, then its blend targets
    std::vector<FrameCommand> commands;
};

struct ChannelDef {
    std::string name;
    std::vector<Written> terms;  // "waist", "*waist" with its descendants, "-neck" or "-*neck" taken away
};

// A `model` declaration, with all that it inherits.
struct ModelDef {
    std::string name;
    Location location;
    std::optional<Written> mesh;
    std::optional<Written> skin;
    Vec3 offset{0};
    std::vector<ChannelDef> channels;
    std::vector<AnimDef> anims;
};

// Both throw an Error for a bad declaration, or for one that inherits from itself or from nothing.
ModelDef read_model_def(const Declaration& declaration, GameFiles& game);
// The values of an `entityDef` with all that it inherits, by key in lower case.
std::map<std::string, Written> read_entity_def(const Declaration& declaration, GameFiles& game);

}  // namespace kiln::idtech
