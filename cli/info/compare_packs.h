#pragma once

#include "cli/checks/asset_figures.h"
#include "formats/pack/io/pack_file.h"

namespace kiln {

struct AssetDifference {
    std::string name;
    pack::AssetType type{};
    std::optional<AssetFigures> before;  // none if it was added
    std::optional<AssetFigures> after;   // none if it was removed
};

struct PackDifferences {
    std::vector<AssetDifference> assets;  // sorted by name
    std::size_t unchanged = 0;
};

// Compares the stored bytes, wherever in the files they lie. Throws an Error for a damaged asset.
PackDifferences compare_packs(const pack::PackFile& before, const pack::PackFile& after);

}  // namespace kiln
