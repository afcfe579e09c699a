#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace kiln {

// What some work depended on. All paths are absolute, and need not exist.
struct WatchList {
    std::set<std::string> files;    // any change counts, also to a folder on the way
    std::set<std::string> folders;  // an entry that comes or goes counts, unless its name starts with a dot
    std::set<std::string> own;      // files and folders that the work itself writes; only their removal counts
};

// Waits for edits with inotify. It watches folders and not files, so it follows an editor that saves by renaming.
// Throws an Error if the system refuses.
class FileWatcher {
public:
    FileWatcher();
    FileWatcher(const FileWatcher&) = delete;
    FileWatcher& operator=(const FileWatcher&) = delete;
    ~FileWatcher();

    // Returns once something on the list has changed since the last return, or since construction, and the burst of
    // changes is over. So an edit made while the work ran is not lost.
    void wait(WatchList list);

private:
    enum class Change : std::uint8_t { contents, arrival, removal };

    bool counts(const std::string& path, Change change) const;
    bool changed_unwatched(const std::string& folder) const;
    bool renew_watches();
    bool take_events();

    int descriptor_;
    WatchList list_;
    std::set<std::string> ways_;                                // every folder above something on the list
    std::map<int, std::vector<std::string>> folders_by_watch_;  // links can give a folder several paths
    std::int64_t work_began_ = 0;                               // in nanoseconds, by the clock that stamps files
};

}  // namespace kiln
