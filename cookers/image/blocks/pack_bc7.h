#pragma once

#include <array>
#include <cstdint>

namespace kiln::blocks {

// A BC7 block before its fields are squeezed into 128 bits.
struct Bc7Block {
    std::uint32_t mode = 0;
    std::uint32_t variant = 0;  // the partition; for modes 4 and 5 the rotation, with or without fine_color_variant
    std::array<std::uint32_t, 6> endpoints{};  // two for each subset, as the RGBA bytes that they decode to
    std::uint64_t color_indices = 0;           // four bits a texel; an anchor's top bit may still be set
    std::uint64_t alpha_indices = 0;           // for modes 4 and 5
};

// Gives mode 4's 3-bit indices to color, and its 2-bit ones to alpha.
inline constexpr int fine_color_variant = 4;

// Writes 16 bytes.
void pack_bc7_block(const Bc7Block& block, std::uint8_t* bytes);

}  // namespace kiln::blocks
