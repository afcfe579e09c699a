#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace kiln::blocks {

// The RGBA bytes of 4x4 texels, row by row.
using SourceBlock = std::array<std::int32_t, 16>;

// What the vector code works on: up to `capacity` blocks side by side, as an image four texels high.
struct BlockRun {
    static constexpr std::size_t capacity = 32;
    std::size_t count = 0;
    std::array<std::array<std::int32_t, 4 * capacity>, 4> rows{};

    void add(const SourceBlock& block) {
        std::memcpy(&rows[0][4 * count], &block[0], 16);
        std::memcpy(&rows[1][4 * count], &block[4], 16);
        std::memcpy(&rows[2][4 * count], &block[8], 16);
        std::memcpy(&rows[3][4 * count], &block[12], 16);
        ++count;
    }
};

// One value for each block of a run.
template <class Value>
using PerBlock = std::array<Value, BlockRun::capacity>;

}  // namespace kiln::blocks
