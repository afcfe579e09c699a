#include "importers/idtech/game/game_roots.h"

#include <algorithm>
#include <array>

#include "formats/base/name_folding.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "importers/archives/archive_tree.h"

namespace kiln::idtech {
namespace {

constexpr auto base_game_names = std::to_array<std::string_view>({"base", "baseq3", "baseoa"});
constexpr std::string_view game_archive_glob = "*.pk[34]";

bool holds_scripts(FileSource& files, const std::string& folder, std::string_view subfolder, std::string_view glob) {
    const std::optional<std::string> found = files.find_folder(folder, subfolder);
    return found && !files.list(*found, glob).empty();
}

// Many projects have a scripts/ or materials/ folder, so it is their contents that count.
bool is_marked_as_root(FileSource& files, const std::string& folder) {
    return holds_scripts(files, folder, "def", "*.def") || holds_scripts(files, folder, "materials", "*.mtr") ||
           holds_scripts(files, folder, "scripts", "*.shader") || !files.list(folder, game_archive_glob).empty() ||
           (holds_scripts(files, folder, "skins", "*.skin") && files.find_folder(folder, "models"));
}

std::optional<std::string> base_game_in(FileSource& files, const std::string& folder) {
    for (const std::string_view name : base_game_names) {
        std::optional<std::string> base = files.find_folder(folder, name);
        if (!base) continue;
        if (is_marked_as_root(files, *base) || files.find_folder(*base, "models") ||
            files.find_folder(*base, "textures")) {
            return base;
        }
    }
    return std::nullopt;
}

bool same_folder(const std::string& a, const std::string& b) {
    return absolute_path(a) == absolute_path(b);
}

// The top of the disk is left out: under it, a name would be looked up as an absolute path of this machine.
std::vector<std::string> ancestors_of(const std::string& folder) {
    std::vector<std::string> ancestors{folder};
    for (std::string full = parent_folder(absolute_path(folder)); full != "/"; full = parent_folder(full)) {
        ancestors.push_back(parent_folder(ancestors.back()));
    }
    return ancestors;
}

std::optional<std::string> nearest_root(FileSource& files, const std::vector<std::string>& ancestors) {
    for (const std::string& folder : ancestors) {
        // A mod needs no scripts of its own: lying beside the base game marks it.
        if (has_archive_extension(folder) || is_marked_as_root(files, folder) ||
            base_game_in(files, parent_folder(folder))) {
            return folder;
        }
    }
    return std::nullopt;
}

// The user may name a game's installation, or a zip of one folder, for the root inside it.
std::optional<std::string> root_inside(FileSource& files, const std::string& given) {
    if (std::optional<std::string> base = base_game_in(files, given)) return base;
    if (!has_archive_extension(given) || is_marked_as_root(files, given)) return std::nullopt;
    std::vector<FolderEntry> entries = files.list(given);
    std::erase_if(entries, [](const FolderEntry& entry) { return !entry.is_folder; });
    if (entries.size() != 1) return std::nullopt;
    return join_path(given, entries[0].name);
}

std::optional<std::string> base_game_of(FileSource& files, const std::string& root) {
    return is_base_game(root) || is_game_archive(root) ? std::nullopt : base_game_in(files, parent_folder(root));
}

// Appends the root, unless it is a mod whose base game is there already: then it goes just ahead of that.
void add_root(FileSource& files, std::vector<std::string>& roots, const std::string& root) {
    const auto position_of = [&](const std::string& folder) {
        return std::ranges::find_if(roots, [&](const std::string& each) { return same_folder(each, folder); });
    };
    if (position_of(root) != roots.end()) return;
    const std::optional<std::string> base = base_game_of(files, root);
    roots.insert(base ? position_of(*base) : roots.end(), root);
}

}  // namespace

bool is_game_archive(std::string_view path) {
    return ends_with_ignoring_case(path, ".pk3") || ends_with_ignoring_case(path, ".pk4");
}

bool is_base_game(const std::string& folder) {
    return std::ranges::find(base_game_names, to_lower(file_name(absolute_path(folder)))) != base_game_names.end();
}

GameRoot open_root(FileSource& files, Diagnostics& diagnostics, const std::string& path) {
    GameRoot root{.path = path, .layers = {path}};
    std::vector<FolderEntry> archives = files.list(path, game_archive_glob);
    std::ranges::stable_sort(archives, std::greater(), [](const FolderEntry& entry) { return fold_name(entry.name); });
    for (const FolderEntry& entry : archives) {
        if (entry.name.starts_with("._")) continue;  // macOS's notes on the file of that name
        const std::string archive = join_path(path, entry.name);
        try {
            files.tree().list(archive);
            root.layers.push_back(archive);
        } catch (const Error& error) {
            files.read(archive);  // so that mending it cooks again
            Diagnostic warning = error.diagnostic();
            warning.severity = Severity::warning;
            warning.message += "; searching the game without it";
            diagnostics.add(std::move(warning));
        }
    }
    return root;
}

SearchPath find_search_path(FileSource& files, Diagnostics& diagnostics, const std::string& folder,
                            const ImportOptions& options) {
    SearchPath search{.ancestors = ancestors_of(folder)};
    std::vector<std::string> roots;
    if (const std::optional<std::string> own = nearest_root(files, search.ancestors)) {
        search.source_folder = relative_path(folder, *own);
        if (!is_game_archive(*own) || !options.found_in_folder) add_root(files, roots, *own);
        if (is_game_archive(*own)) add_root(files, roots, parent_folder(*own));
    }
    for (const std::string& given : options.roots) {
        add_root(files, roots, given);
        if (const std::optional<std::string> inner = root_inside(files, given)) add_root(files, roots, *inner);
    }
    for (const std::string& root : std::vector(roots)) {
        if (const std::optional<std::string> base = base_game_of(files, root)) add_root(files, roots, *base);
    }
    for (const std::string& root : roots) search.roots.push_back(open_root(files, diagnostics, root));
    return search;
}

}  // namespace kiln::idtech
