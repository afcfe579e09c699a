#pragma once

#include <string>

#include "formats/base/bytes.h"

// Direct access to the disk. Sources are read through FileSource instead, which records what a job depends on.
namespace kiln {

// Maps a large file and copies a small one. Throws an Error that gives the system's reason.
Blob read_file(const std::string& path);

void create_folders(const std::string& folder);

// Writes beside `path` and renames over it in commit(), so that readers see the old file or the whole new one. If
// commit() is never reached, the old file stays and nothing is left behind. A device or pipe is written directly.
class OutputFile {
public:
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(ByteSpan bytes);
    // Ends the writing and frees the descriptor, so that any number of files can wait to be committed together.
    void close();
    void commit();

private:
    [[noreturn]] void fail_to_write() const;

    std::string path_;
    std::string target_;     // `path_` with links followed
    std::string temporary_;  // empty once committed, or when writing directly
    int descriptor_ = -1;
};

// Through an OutputFile; missing folders are made.
void write_file(const std::string& path, ByteSpan bytes);

}  // namespace kiln
