#pragma once

#include "cookers/anim/clip_options.h"
#include "formats/base/diagnostics.h"
#include "formats/pack/io/asset_data.h"
#include "formats/scene/scene.h"

namespace kiln {

// Adds the chunks of clips, events and node sets. The scene must be in the pack's axes and units, with its nodes
// numbered as they are stored and its meshes as Mesh::frame_track names them.
void cook_clips(const Scene& scene, const ClipOptions& options, pack::AssetBuilder& asset, Diagnostics& diagnostics);

}  // namespace kiln
