#pragma once

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"

namespace kiln {

// Whether the bytes start as gzip data does.
bool is_gzip(ByteSpan bytes);

// Unpacks a zlib stream, or gzip data of one member or several; the header tells which. Bytes after the end are
// ignored. `start` is where `packed` lies in its file. Throws an Error with a byte offset if the data is damaged or cut
// short, or would pass Limit::inflated_size. Memory grows with what is really unpacked, whatever size the file claims.
Blob inflate_bytes(ByteSpan packed, const Location& start);

}  // namespace kiln
