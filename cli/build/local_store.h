#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/diagnostics.h"
#include "formats/base/hash.h"

namespace kiln {

// A folder that holds a file of this name is a cache, to be passed over by backups and by walks for sources.
inline constexpr std::string_view cache_tag_name = "CACHEDIR.TAG";

struct StoreUsage {
    std::uint64_t entries = 0;
    std::uint64_t bytes = 0;  // taken on the disk
};

// Payloads by key, a sealed file for each. Files come by renaming and are checked on every read, so any number of
// threads and processes can share the folder, and neither a kill nor a power cut can make it lie.
class LocalStore {
public:
    explicit LocalStore(const std::string& folder);

    // Nothing if the entry is absent or damaged.
    std::optional<Blob> get(const Hash& key) const;
    // After one failure the rest are not tried.
    void put(const Hash& key, std::vector<Blob> payload);
    // Says why writing failed, once.
    std::optional<Diagnostic> take_warning();

    StoreUsage usage() const;
    // Removes the entries used longest ago until at most `bytes` are left, and returns what went.
    StoreUsage prune(std::uint64_t bytes) const;
    // Counts what this store has written into a total that all processes share, and prunes if that passes `cap`.
    void keep_under(std::uint64_t cap);

private:
    std::string path_of(const Hash& key) const;
    int make_folders(const std::string& folder) const;
    int write_entry(const std::string& path, std::span<const Blob> pieces) const;

    std::string folder_;
    std::string entries_;
    std::atomic<std::uint64_t> bytes_written_ = 0;
    std::atomic<int> write_error_ = 0;
    bool warned_ = false;
};

}  // namespace kiln
