#pragma once

#include "formats/image/image.h"

namespace kiln {

// Whether the pixels are tangent-space normals: vectors of about unit length that point outwards and, on average,
// straight out. Artists often put such a map where a height map belongs.
bool looks_like_normal_map(const Image& image);

// A stricter test, for an image that nothing else marks as a normal map. A pale blue sky passes the one above.
bool is_surely_normal_map(const Image& image);

// Whether red, green and blue are everywhere the same, give or take the noise of lossy compression.
bool looks_grey(const Image& image);

// Whether any pixel is less than opaque.
bool has_transparency(const Image& image);

}  // namespace kiln
