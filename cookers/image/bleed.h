#pragma once

#include "formats/image/image.h"

// Fills the texels that are not meant to be seen, because filtering, mips and block compression would mix them in.
namespace kiln {

enum class BleedTexel : std::uint8_t {
    gap,     // takes the colour of the nearest source
    source,  // stays, and spreads
    kept,    // stays
};

// `texels` has an entry for each pixel. Nothing changes if none is a source.
void fill_gaps(Image& image, std::span<const BleedTexel> texels, bool with_alpha);

// Gives each wholly transparent texel the colour of the nearest visible one.
void bleed_into_transparent(Image& image);

}  // namespace kiln
