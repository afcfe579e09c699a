#pragma once

#include <array>
#include <cstdint>

#include "formats/image/image.h"

namespace kiln {

using Rgba8 = std::array<std::uint8_t, 4>;
// The 4x4 texels of one block, row by row.
using BlockTexels = std::array<Rgba8, 16>;
using BlockDecoder = BlockTexels (*)(const std::uint8_t* block);

// An endpoint of 4 to 8 bits as 8, by repeating its top bits.
constexpr int widen_endpoint(int value, int bits) {
    return value << (8 - bits) | value >> (2 * bits - 8);
}

// BC1 to BC5 leave the rounding of blended values open. These round down, as Pillow does.
BlockTexels decode_bc1_block(const std::uint8_t* block);
BlockTexels decode_bc1_cutout_block(const std::uint8_t* block);
BlockTexels decode_bc2_block(const std::uint8_t* block);
BlockTexels decode_bc3_block(const std::uint8_t* block);
BlockTexels decode_bc4_block(const std::uint8_t* block);
BlockTexels decode_bc5_block(const std::uint8_t* block);
BlockTexels decode_bc7_block(const std::uint8_t* block);

// Decodes rows of 4x4 blocks to an RGBA image, in parallel.
Image decode_blocks(BlockDecoder decoder, std::size_t block_bytes, ByteSpan blocks, std::uint32_t width,
                    std::uint32_t height);

}  // namespace kiln
