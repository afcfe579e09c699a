#pragma once

#include "formats/pack/io/asset_data.h"

namespace kiln::pack {

struct NamedAsset {
    std::string name;
    AssetData data;
    std::vector<std::string> references;  // the names of the assets that it uses, in the order it numbers them
};

// A whole pack as consecutive pieces, which share their memory with the assets.
struct LinkedPack {
    Header header;
    std::vector<Blob> pieces;
};

// Names must be unique. The order of `assets` does not affect the result, and equal chunks are stored once.
LinkedPack link(std::vector<NamedAsset> assets);

Bytes to_bytes(const LinkedPack& pack);
// Replaces the file in one step, or not at all.
void write_pack(const std::string& path, const LinkedPack& pack);

}  // namespace kiln::pack
