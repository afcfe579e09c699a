#pragma once

#include <functional>
#include <span>
#include <unordered_map>

#include "cli/build/open_file.h"
#include "formats/base/file_tree.h"
#include "formats/base/hash.h"

namespace kiln {

// A file that a run read, or a folder that it listed, or tried to.
struct SeenPath {
    std::string path;  // absolute
    bool as_folder = false;
    FileStamp stamp;
    bool settled = false;      // while the stamp stays, so do the contents
    std::optional<Hash> hash;  // of the contents or the listing; not known for every large file
};

enum class Recheck : std::uint8_t { same, restamped, different };

// Whether each path is still as it was seen, at the cost of one stat for most. Those that had to be read again are
// brought up to date.
Recheck recheck(std::span<SeenPath> paths);

// The disk, keeping note of all that a run sees of it. Thread-safe.
class TrackedDisk final : public FileTree {
public:
    struct Options {
        bool hashes = false;
        // A copy cannot change under a job. Larger files are mapped, unless they were written a moment ago.
        std::uint64_t largest_copy = std::uint64_t{1} << 20;
    };

    TrackedDisk();
    void set_options(const Options& options) { options_ = options; }

    Blob read(const std::string& path) override;
    const Listing* list(const std::string& folder) override;

    // What an earlier run saw, which saves hashing the files whose stamps are the same.
    void remember(std::span<const SeenPath> earlier);
    // Nothing unless it is a readable file directly on the disk.
    std::optional<Hash> hash_of(const std::string& path);

    enum class Steadiness : std::uint8_t {
        steady,
        changed,  // this run has seen more than one version
        torn,     // it was written while mapped, so what was read may be no version at all
    };
    Steadiness steadiness_of(const std::string& path);
    bool all_steady();

    // Sorted. Call these two while no job runs.
    std::vector<SeenPath> seen() const;
    // Files that could not be read are kept.
    void forget_files(const std::function<bool(const std::string& path)>& chosen);

private:
    struct File {
        SeenPath seen;
        bool mapped = false;
        bool changed = false;
    };
    struct Folder {
        SeenPath seen;
        std::unique_ptr<Listing> listing;
    };

    std::string full_path(const std::string& path) const;
    void note(File file);

    Options options_;
    std::string working_folder_;
    std::mutex files_mutex_;
    std::unordered_map<std::string, File> files_;
    std::unordered_map<std::string, SeenPath> earlier_files_;
    std::mutex folders_mutex_;
    std::unordered_map<std::string, Folder> folders_;
};

}  // namespace kiln
