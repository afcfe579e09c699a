#pragma once

#include <array>
#include <string>
#include <string_view>

#include "formats/base/diagnostics.h"
#include "formats/image/image_set.h"

namespace kiln {

// In the order that the resolver tries them.
inline constexpr auto image_extensions =
    std::to_array<std::string_view>({".tga", ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".dds", ".ktx2", ".rgb",
                                     ".rgba", ".sgi", ".bw", ".int", ".inta", ".psd", ".hdr", ".gif"});

struct ImportedImage {
    Image image;
    std::string format;                     // as `kiln info` reports it: "tga", "sgi", "png"
    std::shared_ptr<const Texture> stored;  // for DDS and KTX2
};

// The format that the first bytes suggest, or empty.
std::string_view image_format_of(ByteSpan bytes);

// Picks the reader by content. `path` is for messages. Throws an Error for bad or cut-short data.
ImportedImage read_image(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics);

// The same, with every face and layer of a DDS or KTX2 file, where read_image() gives only the first.
ImageSet read_image_set(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics);

}  // namespace kiln
