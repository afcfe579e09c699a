#pragma once

#include <optional>
#include <string>
#include <vector>

#include "importers/common/import_context.h"

namespace kiln::idtech {

// A folder or archive that game paths start at.
struct GameRoot {
    std::string path;
    // Where its files lie, in order of precedence: `path` itself, then the .pk3 and .pk4 files in it, last name first.
    std::vector<std::string> layers;
};

// A damaged archive in the root is left out, with a warning.
GameRoot open_root(FileSource& files, Diagnostics& diagnostics, const std::string& path);

// Where the game would look for what a source names.
struct SearchPath {
    std::vector<GameRoot> roots;  // in order of precedence
    // The source's folder as a game path, if it lies in one of the roots.
    std::optional<std::string> source_folder;
    // The source's folder and those above it. With no scripts or archives to mark a root, any of them may be one.
    std::vector<std::string> ancestors;
};

// For a source in `folder`: its own game root, the roots of the options, then the base game beside any of those.
SearchPath find_search_path(FileSource& files, Diagnostics& diagnostics, const std::string& folder,
                            const ImportOptions& options);

// Whether the path ends in .pk3 or .pk4: an archive that a game loads unasked.
bool is_game_archive(std::string_view path);
// Whether the folder has the name of a game's own content, which the mods beside it override.
bool is_base_game(const std::string& folder);

}  // namespace kiln::idtech
