#pragma once

#include "formats/image/image.h"

// Each gives a whole file, with the image's own channels, and throws an Error if the format cannot hold its size.
namespace kiln {

// Keeps 8 and 16 bits; floats are clamped to 0..1 and stored in 16.
Bytes write_png(const Image& image);
// 8 bits, uncompressed, bottom row first.
Bytes write_tga(const Image& image);
// Keeps every depth. Deflate with a predictor.
Bytes write_tiff(const Image& image);

}  // namespace kiln
