#pragma once

#include "formats/pack/reader.h"
#include "formats/pack/texture_layout.h"

namespace kiln::pack {

struct TextureView {
    TextureInfo info;
    std::vector<std::span<const std::uint8_t>> levels;  // each of exactly the size that `info` implies
};

TextureView open_texture(const Reader& pack, const AssetEntry& asset);

}  // namespace kiln::pack
