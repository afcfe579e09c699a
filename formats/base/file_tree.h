#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "formats/base/bytes.h"

namespace kiln {

struct FolderEntry {
    std::string name;
    bool is_folder = false;
};

// The entries of one folder, sorted by name.
class Listing {
public:
    Listing() = default;
    explicit Listing(std::vector<FolderEntry> entries);

    const std::vector<FolderEntry>& entries() const { return entries_; }
    // The entries called `name` as Windows or macOS would see it: any letter case, accents composed or not.
    // An exact match comes first.
    std::vector<const FolderEntry*> matching(std::string_view name) const;

private:
    std::vector<FolderEntry> entries_;
    std::vector<std::pair<std::string, std::size_t>> by_folded_name_;
};

// The files that one run sees: the disk, the disk with archives opened as folders, or memory in tests.
// Thread-safe, and shared by all jobs.
class FileTree {
public:
    virtual ~FileTree() = default;
    // Throws an Error if the file cannot be read.
    virtual Blob read(const std::string& path) = 0;
    // Null if there is no such folder. The listing is taken once and lives as long as the tree.
    virtual const Listing* list(const std::string& folder) = 0;
};

class DiskTree final : public FileTree {
public:
    Blob read(const std::string& path) override;
    const Listing* list(const std::string& folder) override;

private:
    std::mutex mutex_;
    std::map<std::string, std::unique_ptr<Listing>> listings_;
};

}  // namespace kiln
