#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "formats/base/file_tree.h"

struct zip;

namespace kiln {

// One zip file as a tree of folders. Paths are relative to it, and "." is its top. Thread-safe.
class ZipArchive {
public:
    // Throws an Error if it is no zip file or has an entry that would lie outside it. `path` is for messages.
    ZipArchive(std::string path, Blob contents);

    Blob read(const std::string& entry);
    // Null if there is no such folder.
    const Listing* list(const std::string& folder) const;

private:
    struct Closer {
        void operator()(zip* handle) const;
    };
    using Handle = std::unique_ptr<zip, Closer>;

    Handle open_handle() const;
    Handle borrow_handle();

    std::string path_;
    Blob contents_;
    std::map<std::string, std::uint64_t> entries_;
    std::map<std::string, Listing> listings_;
    // A libzip handle serves one thread at a time, so each reader borrows its own.
    std::mutex mutex_;
    std::vector<Handle> idle_handles_;
};

}  // namespace kiln
