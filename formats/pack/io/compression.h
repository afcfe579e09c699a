#pragma once

#include "formats/pack/io/asset_data.h"

namespace kiln::pack {

// Stores each raw chunk with whichever codec suits it, if that makes it smaller. Decompressing gives back the same
// bytes, except that a triangle of a list may start at another of its corners.
void compress_chunks(AssetData& asset);

// A Decompressor. It trusts nothing, and allocates no more than the stored bytes can fill or Limit::inflated_size
// allows.
std::vector<std::uint8_t> decompress_chunk(const ChunkEntry& chunk, std::span<const std::uint8_t> stored);

}  // namespace kiln::pack
