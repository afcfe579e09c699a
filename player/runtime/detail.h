#pragma once

#include "formats/pack/model_view.h"

namespace kiln::runtime {

// Draw `level`, with the vertices that the next level lacks moved `morph` of the way to their targets.
struct Detail {
    std::uint32_t level = 0;
    float morph = 0;  // 0 to 1; at 1 the shape is the next level's
};

// 1.5 is halfway from level 1 to level 2. Held to the levels that the model has; without geomorphs, rounded down.
Detail detail_at(const pack::ModelView& model, float level);

// For a viewer at `distance` from the centre of the bounds, in model units. Each level is reached at its
// Level::distance, after a morph over the last `morph_share` of the way from the level before.
Detail choose_detail(const pack::ModelView& model, float distance, float morph_share = 0.25F);

// Vertices from this one on move at that detail. It is the mesh's vertex count if none does.
std::uint32_t first_morphing_vertex(const pack::MeshView& mesh, const Detail& detail);

// For engines whose vertex shaders cannot fetch by index: a second buffer, laid out as the vertex stream is, that holds
// each vertex's morph target in the vertex's place. Empty if the mesh has no geomorphs or does not use the stream.
std::vector<std::uint8_t> gather_morph_targets(const pack::ModelView& model, const pack::MeshView& mesh,
                                               std::uint32_t stream);
// The same for the frames of a vertex animation.
std::vector<pack::FrameVertex> gather_morph_frames(const pack::MeshView& mesh);

}  // namespace kiln::runtime
