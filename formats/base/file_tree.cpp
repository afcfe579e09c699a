#include "formats/base/file_tree.h"

#include <algorithm>
#include <filesystem>

#include "formats/base/files.h"
#include "formats/base/name_folding.h"

namespace kiln {
namespace {

std::unique_ptr<Listing> list_on_disk(const std::string& folder) {
    std::error_code error;
    std::filesystem::directory_iterator next(folder, error);
    if (error) return nullptr;
    std::vector<FolderEntry> entries;
    for (; next != std::filesystem::directory_iterator(); next.increment(error)) {
        std::error_code broken_link;
        const bool is_folder = next->is_directory(broken_link);
        if (is_folder || next->is_regular_file(broken_link)) entries.push_back({next->path().filename(), is_folder});
    }
    return std::make_unique<Listing>(std::move(entries));
}

}  // namespace

Listing::Listing(std::vector<FolderEntry> entries) : entries_(std::move(entries)) {
    std::ranges::sort(entries_, {}, &FolderEntry::name);
    for (std::size_t i = 0; i < entries_.size(); ++i) by_folded_name_.emplace_back(fold_name(entries_[i].name), i);
    std::ranges::sort(by_folded_name_);
}

std::vector<const FolderEntry*> Listing::matching(std::string_view name) const {
    const std::pair<std::string, std::size_t> first(fold_name(name), 0);
    std::vector<const FolderEntry*> matches;
    for (auto at = std::ranges::lower_bound(by_folded_name_, first);
         at != by_folded_name_.end() && at->first == first.first; ++at) {
        const FolderEntry& entry = entries_[at->second];
        matches.insert(entry.name == name ? matches.begin() : matches.end(), &entry);
    }
    return matches;
}

Blob DiskTree::read(const std::string& path) {
    return read_file(path);
}

const Listing* DiskTree::list(const std::string& folder) {
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = listings_.try_emplace(folder);
    if (is_new) entry->second = list_on_disk(folder);
    return entry->second.get();
}

}  // namespace kiln
