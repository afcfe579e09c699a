#pragma once

#include "formats/image/image.h"
#include "formats/pixel_format.h"

namespace kiln {

enum class EncodeQuality : std::uint8_t { fast, normal, best };

struct EncodeOptions {
    EncodeQuality quality = EncodeQuality::normal;
    bool srgb = false;  // how the blocks will be sampled; only ASTC encodes differently for it
};

// Encodes one 8-bit RGBA image of any size, in parallel, to surface_size() bytes. Every channel weighs the same.
// BC1 ignores alpha, and cut-out BC1 makes texels with alpha below 128 transparent black. BC4 keeps red, and BC5 red
// and green. An opaque block stays exactly opaque in BC3 and BC7.
Bytes encode_surface(const Image& rgba, PixelFormat format, const EncodeOptions& options = {});

}  // namespace kiln
