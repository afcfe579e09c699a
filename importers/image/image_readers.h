#pragma once

#include <string>
#include <string_view>

#include "formats/base/diagnostics.h"
#include "formats/image/image.h"

// The readers behind read_image().
namespace kiln {

// TGA has no signature, so this only says that the header makes sense.
bool has_plausible_tga_header(ByteSpan bytes);

Image read_tga(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics);
Image read_sgi(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics);
Image read_tiff(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics);
// `format` is png, jpeg, bmp, psd, hdr or gif, of which it reads the first frame.
Image read_with_stb(ByteSpan bytes, const std::string& path, std::string_view format);

// Throws an Error if the size is zero or past the limit.
void check_image_size(std::uint64_t width, std::uint64_t height, const Location& location);

}  // namespace kiln
