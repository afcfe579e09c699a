#include "cli/batch/overriding.h"

#include <algorithm>

#include "formats/base/name_folding.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "importers/archives/archive_tree.h"
#include "importers/idtech/game/game_roots.h"

namespace kiln {

bool overrides(const std::string& a, const std::string& b) {
    if (parent_folder(absolute_path(a)) != parent_folder(absolute_path(b))) return false;
    if (idtech::is_game_archive(a) && idtech::is_game_archive(b))
        return fold_name(file_name(a)) > fold_name(file_name(b));
    return idtech::is_base_game(b) && !idtech::is_base_game(a) && !has_archive_extension(a);
}

void put_overriding_first(std::vector<std::string>& paths) {
    const auto archives = std::stable_partition(paths.begin(), paths.end(),
                                                [](const std::string& path) { return !idtech::is_game_archive(path); });
    std::stable_partition(paths.begin(), archives, [](const std::string& path) { return !idtech::is_base_game(path); });
    std::ranges::stable_sort(archives, paths.end(), std::greater(),
                             [](const std::string& path) { return fold_name(file_name(path)); });
}

std::string without_game_archives(std::string_view name) {
    std::vector<std::string> kept;
    for (const std::string_view part : split(name, '/')) {
        if (!idtech::is_game_archive(part)) kept.emplace_back(part);
    }
    return join(kept, "/");
}

}  // namespace kiln
