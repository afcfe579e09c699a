#pragma once

#include "formats/image/image.h"

// Seeded input for the tests of block formats.
namespace kiln::test {

Bytes random_bytes(std::size_t count, std::uint32_t seed);

// RGBA in patches of the kinds that lead encoders down different paths: flat, graded, noisy, and of two or three
// regions. With `alpha`, patches are also invisible, cut out or translucent.
Image patchwork_image(std::uint32_t width, std::uint32_t height, bool alpha, std::uint32_t seed);

}  // namespace kiln::test
