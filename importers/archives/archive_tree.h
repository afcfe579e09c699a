#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "formats/base/file_tree.h"
#include "importers/common/once_map.h"

namespace kiln {

class ZipArchive;

// Whether the name ends in .pk3, .pk4 or .zip, in any letter case.
bool has_archive_extension(std::string_view path);

// Another tree, with each archive in it also open as a folder: "base/pak0.pk4/models/a.md5mesh". In its own folder's
// listing an archive stays a file, so a walk enters it only on purpose. Listing or reading anything in a damaged
// archive throws an Error.
class ArchiveTree final : public FileTree {
public:
    // `files` must outlive this tree.
    explicit ArchiveTree(FileTree& files) : files_(files) {}

    Blob read(const std::string& path) override;
    const Listing* list(const std::string& folder) override;

private:
    struct Place {
        ZipArchive* archive = nullptr;  // the innermost that holds it; null if none does
        std::string entry;
    };

    // With `enter`, a path that ends at an archive is that archive's top folder.
    Place locate(const std::string& path, bool enter);

    FileTree& files_;
    OnceMap<std::string, std::shared_ptr<ZipArchive>> archives_;  // null for a name that is no file
};

}  // namespace kiln
