#pragma once

#include <functional>

#include "cookers/lod/simplify.h"
#include "formats/pack/io/asset_data.h"

namespace kiln {

// A draw of level 0, and the input triangles that it shows. A triangle may be in several draws.
struct ProgressiveSource {
    std::uint32_t mesh = 0;  // into the pack's meshes
    std::uint32_t draw = 0;  // into the pack's draws
    std::vector<std::uint32_t> triangles;
    // The mesh's vertex for a wedge, under the draw's palette. It is asked only for wedges that
    // append_wedges_over_life gives for `triangles`.
    std::function<std::uint32_t(std::uint32_t wedge)> vertex_of;
};

// Adds the chunks of formats/pack/progressive_layout.h. `corners` are those that were simplified.
void add_progressive_chunks(pack::AssetData& asset, const CollapseHistory& history,
                            std::span<const std::uint32_t> corners, std::span<const ProgressiveSource> sources);

}  // namespace kiln
