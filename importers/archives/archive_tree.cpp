#include "importers/archives/archive_tree.h"

#include <algorithm>

#include "formats/base/lfs_pointer.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "importers/archives/zip_archive.h"

namespace kiln {
namespace {

// A mod is often a zip of its pk3 files. An archive can also hold itself, so there must be an end.
constexpr int deepest_archive = 3;

bool lists_file(const Listing* folder, std::string_view name) {
    return folder && std::ranges::any_of(folder->matching(name), [&](const FolderEntry* entry) {
               return entry->name == name && !entry->is_folder;
           });
}

}  // namespace

bool has_archive_extension(std::string_view path) {
    return ends_with_ignoring_case(path, ".pk3") || ends_with_ignoring_case(path, ".pk4") ||
           ends_with_ignoring_case(path, ".zip");
}

ArchiveTree::Place ArchiveTree::locate(const std::string& path, bool enter) {
    ZipArchive* holder = nullptr;
    std::size_t inside = 0;  // where the path within `holder` starts
    int depth = 0;
    for (std::size_t end = 1; end <= path.size(); ++end) {
        const bool ends_part = end == path.size() ? enter : path[end] == '/';
        if (!ends_part || !has_archive_extension(std::string_view(path).substr(0, end))) continue;
        const std::string name = path.substr(0, end);
        const auto open = [&]() -> std::shared_ptr<ZipArchive> {
            const std::string entry = name.substr(inside);
            const std::string folder = parent_folder(entry);
            if (!lists_file(holder ? holder->list(folder) : files_.list(folder), file_name(entry))) return nullptr;
            if (depth == deepest_archive) {
                fail({name}, "past-limit", "kiln opens archives {} deep, and this one lies deeper", deepest_archive);
            }
            return std::make_shared<ZipArchive>(
                name, refuse_lfs_pointer(holder ? holder->read(entry) : files_.read(entry), name));
        };
        if (ZipArchive* archive = archives_.get(name, open).get()) {
            holder = archive;
            inside = std::min(end + 1, path.size());
            ++depth;
        }
    }
    if (!holder) return {};
    return {holder, normal_path(path.substr(inside))};
}

Blob ArchiveTree::read(const std::string& path) {
    const Place place = locate(path, false);
    return refuse_lfs_pointer(place.archive ? place.archive->read(place.entry) : files_.read(path), path);
}

const Listing* ArchiveTree::list(const std::string& folder) {
    const Place place = locate(folder, true);
    return place.archive ? place.archive->list(place.entry) : files_.list(folder);
}

}  // namespace kiln
