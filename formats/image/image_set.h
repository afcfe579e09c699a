#pragma once

#include <memory>
#include <vector>

#include "formats/image/image.h"
#include "formats/image/texture.h"

namespace kiln {

// One image, or the faces and layers of a texture. All have the same size and kind of pixel.
struct ImageSet {
    ImageSet() = default;
    ImageSet(Image image) { surfaces.push_back(std::move(image)); }

    std::vector<Image> surfaces;  // every face of layer 0, then of layer 1, and so on
    std::uint32_t faces = 1;
    std::shared_ptr<const Texture> stored;  // the blocks and mips that they were decoded from, if any
};

// Where each face lies in a horizontal cross four faces wide and three high, as column and row.
inline constexpr std::array<std::array<std::uint32_t, 2>, 6> cross_cells = {
    {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}};

// One mip, with only the channels that it uses: BC4 is grey, and an opaque texture has no alpha. Where BC5 holds
// normals, blue is worked out from red and green.
ImageSet decode_level(const Texture& texture, std::size_t level);

// All in one picture: a cube as a horizontal cross, and layers one below another.
Image lay_out(ImageSet images);

}  // namespace kiln
