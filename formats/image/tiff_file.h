#pragma once

#include <string>

#include "formats/base/bytes.h"

struct tiff;

namespace kiln {

// A libtiff handle over memory. Its messages are kept here and never printed, and no state is shared between handles.
class TiffFile {
public:
    // Opens `bytes` for reading. They must outlive the handle.
    explicit TiffFile(ByteSpan bytes);
    // Opens an empty file for writing; `big` picks BigTIFF.
    explicit TiffFile(bool big);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile();

    // Null if opening failed.
    tiff* handle() const { return handle_; }

    // The first of each since forget_messages(), or empty.
    const std::string& error() const { return error_; }
    const std::string& warning() const { return warning_; }
    void forget_messages();
    // Whether libtiff has asked for bytes that the file lacks.
    bool read_past_end() const { return read_past_end_; }

    // Closes a file that was written and gives its bytes.
    Bytes finish();

private:
    struct Callbacks;
    void open(const char* mode);

    ByteSpan contents_;
    Bytes written_;
    std::uint64_t position_ = 0;
    bool read_past_end_ = false;
    std::string error_;
    std::string warning_;
    tiff* handle_ = nullptr;
};

}  // namespace kiln
