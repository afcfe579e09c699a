#pragma once

#include <array>
#include <span>
#include <string_view>

#include "cookers/image/blocks/encode.h"

namespace kiln::blocks {

// Up to `capacity` blocks side by side, as an RGBA image four texels high.
struct BlockRun {
    static constexpr std::size_t capacity = 32;
    std::size_t count = 0;
    alignas(64) std::array<std::array<std::int32_t, 4 * capacity>, 4> rows{};
};

// The BC encoders as compiled for one instruction set.
struct SimdTarget {
    std::string_view name;
    // `blocks` has room for the run's whole capacity.
    void (*encode)(const BlockRun& run, PixelFormat format, EncodeQuality quality, std::uint8_t* blocks);
};

// Those that this CPU runs, from plain scalar code to the fastest. All give the same bytes.
std::span<const SimdTarget> simd_targets();

// encode_surface for a BC format, on a chosen target.
Bytes encode_bc_surface(const Image& rgba, PixelFormat format, EncodeQuality quality, const SimdTarget& target);

}  // namespace kiln::blocks
