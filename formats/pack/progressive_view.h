#pragma once

#include "formats/pack/model_view.h"
#include "formats/pack/progressive_layout.h"

namespace kiln::pack {

// A model's collapse records, in place.
struct ProgressiveView {
    std::span<const std::uint32_t> indices;
    std::span<const ProgressiveDraw> draws;
    std::span<const Collapse> collapses;
    std::span<const IndexEdit> edits;
    std::span<const std::uint32_t> removals;

    // True if the model was cooked without them.
    bool empty() const { return draws.empty(); }
};

// Checks every record, so that after any number of collapses the draws are safe to draw. `model` is the same asset's.
ProgressiveView open_progressive(const Reader& pack, const AssetEntry& asset, const ModelView& model);

}  // namespace kiln::pack
