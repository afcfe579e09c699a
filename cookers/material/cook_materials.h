#pragma once

#include "cookers/image/texture_request.h"
#include "formats/base/diagnostics.h"
#include "formats/pack/io/asset_data.h"
#include "formats/scene/scene.h"

namespace kiln {

// Drops the materials that no face or variant uses, and renumbers the rest.
void drop_unused_materials(Scene& scene);

// Adds the material chunks, numbering materials as the scene does. Returns the textures that they use, in the order
// of the asset's references.
std::vector<TextureRequest> cook_materials(const Scene& scene, pack::AssetBuilder& asset, Diagnostics& diagnostics);

}  // namespace kiln
