#pragma once

#include <optional>
#include <string>

#include "formats/base/bytes.h"

namespace kiln {

// What the file system says of a file. No program can set `changed` back, so an edit that keeps the size and the
// modification time still shows.
struct FileStamp {
    enum class Type : std::uint8_t { absent, file, folder, other };

    Type type = Type::absent;
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::uint64_t size = 0;
    std::int64_t modified = 0;  // nanoseconds since 1970
    std::int64_t changed = 0;
    bool operator==(const FileStamp&) const = default;
};

// Follows links.
FileStamp stamp_of(const std::string& path);
std::int64_t nanoseconds_now();
// Whether the last change is so long past that any further one must alter the stamp. Ask before reading the file.
bool has_settled(const FileStamp& stamp);

// A regular file, open for reading.
class OpenFile {
public:
    explicit OpenFile(const std::string& path);
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile();

    explicit operator bool() const { return stamp_.type == FileStamp::Type::file; }
    const FileStamp& stamp() const { return stamp_; }
    int descriptor() const { return descriptor_; }

    // Up to `most` bytes from the start. All of these give nothing if the system refuses.
    std::optional<Blob> copy(std::uint64_t most = UINT64_MAX) const;
    // For a file that is only ever replaced.
    std::optional<Blob> map() const;
    // For a file that someone may cut short: what is gone then reads as zeros, where a plain mapping raises SIGBUS.
    std::optional<Blob> map_guarded() const;

private:
    int descriptor_;
    FileStamp stamp_;
};

}  // namespace kiln
