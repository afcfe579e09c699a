#pragma once

#include "cookers/image/texture_options.h"
#include "formats/base/diagnostics.h"

namespace kiln {

// What is known of a texture once its largest level exists.
struct TextureFacts {
    pack::TextureContent content = pack::TextureContent::color;
    std::size_t texels = 0;  // in one face or frame
    bool grey = false;
    bool has_blue = true;
    AlphaMode alpha = AlphaMode::opaque;  // of the alpha channel, whatever it is used for
    bool alpha_matters = false;
    std::optional<PixelFormat> stored;  // the source's, if its blocks could be kept
};

// Warns where a format that the user chose loses a channel, and throws an Error if it cannot serve at all.
PixelFormat choose_format(const TextureFacts& facts, const TextureOptions& options, Diagnostics& diagnostics);

}  // namespace kiln
