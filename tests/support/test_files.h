#pragma once

#include <map>
#include <string>

#include "formats/base/file_tree.h"

namespace kiln::test {

// Paths and their contents, typed into a test.
using Files = std::map<std::string, std::string>;

class MemoryTree final : public FileTree {
public:
    explicit MemoryTree(Files files);
    Blob read(const std::string& path) override;
    const Listing* list(const std::string& folder) override;

private:
    Files files_;
    std::map<std::string, Listing> listings_;
};

// The path of a file or folder in tests/cases.
std::string case_path(std::string_view relative);
// Every file of one folder of tests/cases, by its path below that folder.
Files case_files(std::string_view name);

}  // namespace kiln::test
