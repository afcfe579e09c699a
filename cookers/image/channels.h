#pragma once

#include <span>

#include "cookers/image/raster.h"

// Operations on each texel by itself. All but `premultiplied` work on stored values.
namespace kiln {

// What swizzled() can put in a channel, in the order of ImageOp::swizzle's numbers.
inline constexpr std::string_view swizzle_letters = "rgbaRGBA01";

// `letters` has one of swizzle_letters for each channel. A capital inverts.
Raster swizzled(Raster input, std::string_view letters);

// Brightness as one channel, with Rec. 709's weights.
Raster grey_of(Raster input);

// `source` has the size of `input`, and gives its red.
Raster with_channel(Raster input, std::size_t channel, Raster source);

// Texels within `tolerance` of `key` in red, green and blue become transparent.
Raster color_keyed(Raster input, Texel key, float tolerance);

// Multiplies the values as they are by alpha.
Raster premultiplied(Raster input);

}  // namespace kiln
