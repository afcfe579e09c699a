#pragma once

#include "cookers/image/blocks/block_encoders.h"

namespace kiln::blocks {

// Writes 16 bytes for each block. The more blocks at once, the fuller the vector lanes, but no block's result depends
// on the others.
void encode_bc7(std::span<const SourceBlock> sources, const Bc7Plan& plan, const SimdTarget& target,
                std::uint8_t* encoded);

}  // namespace kiln::blocks
