#include "tests/support/test_files.h"

#include <filesystem>

#include "formats/base/diagnostics.h"
#include "formats/base/files.h"
#include "formats/base/paths.h"

namespace kiln::test {

MemoryTree::MemoryTree(Files files) : files_(std::move(files)) {
    std::map<std::string, std::map<std::string, bool>> folders;
    for (const auto& [file, contents] : files_) {
        for (std::string path = file; path != "." && path != "/"; path = parent_folder(path)) {
            folders[parent_folder(path)][std::string(file_name(path))] = path != file;
        }
    }
    for (const auto& [folder, names] : folders) {
        std::vector<FolderEntry> entries;
        for (const auto& [name, is_folder] : names) entries.push_back({name, is_folder});
        listings_.emplace(folder, Listing(std::move(entries)));
    }
}

Blob MemoryTree::read(const std::string& path) {
    const auto file = files_.find(path);
    if (file == files_.end()) fail({path}, "cannot-read", "cannot read the file: there is none");
    return Blob::copy(bytes_of(file->second));  // of the exact size, so that ASan sees a read past the end
}

const Listing* MemoryTree::list(const std::string& folder) {
    const auto listing = listings_.find(folder);
    return listing == listings_.end() ? nullptr : &listing->second;
}

std::string case_path(std::string_view relative) {
    return join_path(absolute_path(KILN_TESTS_FOLDER "/cases"), relative);
}

Files case_files(std::string_view name) {
    Files files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(case_path(name))) {
        if (entry.is_regular_file())
            files[relative_path(entry.path().native(), case_path(name))] = read_file(entry.path()).text();
    }
    return files;
}

}  // namespace kiln::test
