#pragma once

#include <span>
#include <string_view>

#include "cookers/image/blocks/search_plan.h"

namespace kiln::blocks {

// The vector code as compiled for one instruction set. It may write results for a run's whole capacity.
struct SimdTarget {
    std::string_view name;
    void (*encode_bc1_to_bc5)(const BlockRun& run, PixelFormat format, const SearchPlan& plan, std::uint8_t* blocks);
    void (*guess_bc7)(const BlockRun& run, Bc7Family family, const Bc7Plan& plan, Bc7Guesses& guesses);
    void (*fit_bc7)(const BlockRun& run, Bc7Method method, const PerBlock<std::int32_t>& variants,
                    const LineEffort& effort, Bc7Fits& fits);
};

// Those that this CPU runs, from plain scalar code to the fastest. All give the same bytes.
std::span<const SimdTarget> simd_targets();

// encode_surface for a BC format, on a chosen target.
Bytes encode_bc_surface(const Image& rgba, PixelFormat format, EncodeQuality quality, const SimdTarget& target);

}  // namespace kiln::blocks
