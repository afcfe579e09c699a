#include <cstring>

#include "formats/image/blocks/block_decoders.h"

namespace kiln {
namespace {

// What a color block means when its first endpoint is not above its second.
enum class LowFirstEndpoint : std::uint8_t { four_colors, three_and_black, three_and_transparent };

Rgba8 color_of_565(int packed) {
    return {static_cast<std::uint8_t>(widen_endpoint(packed >> 11, 5)),
            static_cast<std::uint8_t>(widen_endpoint((packed >> 5) & 63, 6)),
            static_cast<std::uint8_t>(widen_endpoint(packed & 31, 5)), 255};
}

std::uint8_t blend_endpoints(int first, int second, int step, int steps) {
    return static_cast<std::uint8_t>((first * (steps - step) + second * step) / steps);
}

BlockTexels decode_colors(const std::uint8_t* block, LowFirstEndpoint rule) {
    const int first = block[0] | block[1] << 8;
    const int second = block[2] | block[3] << 8;
    std::array<Rgba8, 4> palette = {color_of_565(first), color_of_565(second), {0, 0, 0, 255}, {0, 0, 0, 255}};
    const bool four_colors = first > second || rule == LowFirstEndpoint::four_colors;
    for (int channel = 0; channel < 3; ++channel) {
        const int from = palette[0][channel];
        const int to = palette[1][channel];
        palette[2][channel] = four_colors ? blend_endpoints(from, to, 1, 3) : blend_endpoints(from, to, 1, 2);
        palette[3][channel] = four_colors ? blend_endpoints(from, to, 2, 3) : 0;
    }
    if (!four_colors && rule == LowFirstEndpoint::three_and_transparent) palette[3][3] = 0;

    BlockTexels texels;
    for (int i = 0; i < 16; ++i) texels[i] = palette[(block[4 + i / 4] >> (i % 4 * 2)) & 3];
    return texels;
}

void decode_channel(const std::uint8_t* block, int channel, BlockTexels& texels) {
    std::array<std::uint8_t, 8> palette = {block[0], block[1], 0, 0, 0, 0, 0, 255};
    if (block[0] > block[1]) {
        for (int step = 1; step < 7; ++step) palette[step + 1] = blend_endpoints(block[0], block[1], step, 7);
    } else {
        for (int step = 1; step < 5; ++step) palette[step + 1] = blend_endpoints(block[0], block[1], step, 5);
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, block, sizeof(bits));
    for (int i = 0; i < 16; ++i) texels[i][channel] = palette[(bits >> (16 + 3 * i)) & 7];
}

}  // namespace

BlockTexels decode_bc1_block(const std::uint8_t* block) {
    return decode_colors(block, LowFirstEndpoint::three_and_black);
}

BlockTexels decode_bc1_cutout_block(const std::uint8_t* block) {
    return decode_colors(block, LowFirstEndpoint::three_and_transparent);
}

BlockTexels decode_bc2_block(const std::uint8_t* block) {
    BlockTexels texels = decode_colors(block + 8, LowFirstEndpoint::four_colors);
    for (int i = 0; i < 16; ++i) texels[i][3] = static_cast<std::uint8_t>(((block[i / 2] >> (i % 2 * 4)) & 15) * 17);
    return texels;
}

BlockTexels decode_bc3_block(const std::uint8_t* block) {
    BlockTexels texels = decode_colors(block + 8, LowFirstEndpoint::four_colors);
    decode_channel(block, 3, texels);
    return texels;
}

BlockTexels decode_bc4_block(const std::uint8_t* block) {
    BlockTexels texels;
    texels.fill({0, 0, 0, 255});
    decode_channel(block, 0, texels);
    return texels;
}

BlockTexels decode_bc5_block(const std::uint8_t* block) {
    BlockTexels texels = decode_bc4_block(block);
    decode_channel(block + 8, 1, texels);
    return texels;
}

}  // namespace kiln
