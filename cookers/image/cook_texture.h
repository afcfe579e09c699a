#pragma once

#include "cookers/image/image_loader.h"
#include "cookers/image/texture_options.h"
#include "cookers/image/texture_request.h"
#include "formats/base/diagnostics.h"
#include "formats/pack/io/asset_data.h"

namespace kiln {

struct CookedTexture {
    Texture texture;
    pack::TextureInfo info;
};

// Edits, mips and encodes. A `height` request becomes a normal map, unless its image already is one.
CookedTexture make_texture(const TextureRequest& request, const TextureOptions& options, const ImageLoader& load,
                           Diagnostics& diagnostics);

// The same, as an asset of a pack.
pack::AssetData cook_texture(const TextureRequest& request, const TextureOptions& options, const ImageLoader& load,
                             Diagnostics& diagnostics);

// A picture keeps the depth of its source, as far as these allow.
struct PictureDepth {
    SampleType least = SampleType::u8;
    SampleType most = SampleType::f32;
};

// Only the edits, for a picture file. With none, no pixel changes.
ImageSet make_picture(const TextureRequest& request, const TextureOptions& options, PictureDepth depth,
                      const ImageLoader& load, Diagnostics& diagnostics);

}  // namespace kiln
