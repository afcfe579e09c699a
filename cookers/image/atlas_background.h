#pragma once

#include <optional>
#include <span>

#include "cookers/image/bleed.h"

// Tells the background of an atlas from paint that lies outside the known islands, which something else may show.
namespace kiln {

using AtlasColor = std::array<std::uint8_t, 4>;

// Everything wholly transparent is one colour.
AtlasColor visible_color(const Image& image, std::size_t index);

// Allows for the noise of a JPEG.
bool nearly_same_color(AtlasColor a, AtlasColor b);

// One flat colour that stands out in the gaps, and is much rarer among the sources.
std::optional<AtlasColor> find_background(const Image& image, std::span<const BleedTexel> texels);

// Turns each gap into `kept`, except the background and the soft edge between it and a source. Background colour that
// is enclosed by other paint, as the letters on a sign are, counts as paint.
void keep_unused_paint(const Image& image, AtlasColor background, std::span<BleedTexel> texels);

}  // namespace kiln
