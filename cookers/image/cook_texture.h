#pragma once

#include <functional>

#include "cookers/image/texture_request.h"
#include "formats/base/diagnostics.h"
#include "formats/pack/io/asset_data.h"

namespace kiln {

struct TextureOptions {
    bool mips = true;
};

// Gives the pixels of a `file` leaf, or of an `embedded` one. Cookers open and decode no file themselves.
using ImageLoader = std::function<Image(const ImageExpression& leaf)>;

// A `height` request becomes a normal map, unless its image already is one.
pack::AssetData cook_texture(const TextureRequest& request, const TextureOptions& options, const ImageLoader& load,
                             Diagnostics& diagnostics);

}  // namespace kiln
