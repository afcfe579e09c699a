#pragma once

#include <array>
#include <cstdint>

// The constants of BC7, from the BPTC chapter of the Khronos Data Format Specification.
namespace kiln::bc7 {

// A parity bit is one more low bit for every channel of an endpoint.
enum class Parity : std::uint8_t { none, per_subset, per_endpoint };

// Field widths, in the order that a block stores the fields.
struct Mode {
    int subsets;
    int partition_bits;
    int rotation_bits;
    int selection_bits;
    int color_bits;
    int alpha_bits;
    Parity parity;
    int index_bits;
    int second_index_bits;
};

inline constexpr std::array<Mode, 8> modes = {{
    {3, 4, 0, 0, 4, 0, Parity::per_endpoint, 3, 0},
    {2, 6, 0, 0, 6, 0, Parity::per_subset, 3, 0},
    {3, 6, 0, 0, 5, 0, Parity::none, 2, 0},
    {2, 6, 0, 0, 7, 0, Parity::per_endpoint, 2, 0},
    {1, 0, 2, 1, 5, 6, Parity::none, 2, 3},
    {1, 0, 2, 0, 7, 8, Parity::none, 2, 2},
    {1, 0, 0, 0, 7, 7, Parity::per_endpoint, 4, 0},
    {2, 6, 0, 0, 5, 5, Parity::per_endpoint, 2, 0},
}};

// The second endpoint's share, in 64ths, by index width and index.
inline constexpr std::array<std::array<std::uint8_t, 16>, 5> weights = {{
    {},
    {},
    {0, 21, 43, 64},
    {0, 9, 18, 27, 37, 46, 55, 64},
    {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
}};

// clang-format off
// Each texel's subset: one bit a texel for two subsets and two bits for three, with texel 0 lowest.
inline constexpr std::array<std::uint16_t, 64> partitions_of_two = {
    0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8, 0xff00,
    0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110, 0x6666, 0x366c,
    0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696, 0xa55a, 0x73ce, 0x13c8,
    0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720, 0xc936, 0x936c, 0x39c6, 0x639c,
    0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22,
};
inline constexpr std::array<std::uint32_t, 64> partitions_of_three = {
    0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
    0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
    0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
    0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
    0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
    0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
    0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
    0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254,
};

// A subset's anchor is the texel whose index is stored without its top bit, which must be zero.
inline constexpr std::array<std::uint8_t, 64> second_anchors_of_two = {
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
    15,  2,  8,  2,  2,  8,  8, 15,  2,  8,  2,  2,  8,  8,  2,  2,
    15, 15,  6,  8,  2,  8, 15, 15,  2,  8,  2,  2,  2, 15, 15,  6,
     6,  2,  6,  8, 15, 15,  2,  2, 15, 15, 15, 15, 15,  2,  2, 15,
};
inline constexpr std::array<std::uint8_t, 64> second_anchors_of_three = {
     3,  3, 15, 15,  8,  3, 15, 15,  8,  8,  6,  6,  6,  5,  3,  3,
     3,  3,  8, 15,  3,  3,  6, 10,  5,  8,  8,  6,  8,  5, 15, 15,
     8, 15,  3,  5,  6, 10,  8, 15, 15,  3, 15,  5, 15, 15, 15, 15,
     3, 15,  5,  5,  5,  8,  5, 10,  5, 10,  8, 13, 15, 12,  3,  3,
};
inline constexpr std::array<std::uint8_t, 64> third_anchors_of_three = {
    15,  8,  8,  3, 15, 15,  3,  8, 15, 15, 15, 15, 15, 15, 15,  8,
    15,  8, 15,  3, 15,  8, 15,  8,  3, 15,  6, 10, 15, 15, 10,  8,
    15,  3, 15, 10, 10,  8,  9, 10,  6, 15,  8, 15,  3,  6,  6,  8,
    15,  3, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,  3, 15, 15,  8,
};
// clang-format on

constexpr int subset_of(int subsets, int partition, int texel) {
    if (subsets == 1) return 0;
    if (subsets == 2) return (partitions_of_two[partition] >> texel) & 1;
    return static_cast<int>(partitions_of_three[partition] >> (2 * texel)) & 3;
}

constexpr int anchor_of(int subsets, int partition, int subset) {
    if (subset == 0) return 0;
    if (subsets == 2) return second_anchors_of_two[partition];
    return subset == 1 ? second_anchors_of_three[partition] : third_anchors_of_three[partition];
}

}  // namespace kiln::bc7
