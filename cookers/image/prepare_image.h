#pragma once

#include "cookers/image/evaluate.h"
#include "cookers/image/texture_options.h"
#include "cookers/image/texture_request.h"

namespace kiln {

// A picture file keeps what it is not told to change. A texture is also made fit to be sampled.
enum class ImageGoal : std::uint8_t { picture, texture };

struct PreparedImage {
    RasterSet rasters;
    ImageUse use;
    std::shared_ptr<const Texture> stored;  // the source's own blocks, if they still show this image
};

// Settles what the image is for, adds the nodes that the request and the options call for, and evaluates the result.
PreparedImage prepare_image(const TextureRequest& request, const TextureOptions& options, ImageGoal goal,
                            const ImageLoader& load, Diagnostics& diagnostics);

// The option if it is set, else what the request says.
Wrap chosen_wrap(WrapChoice choice, Wrap requested);

}  // namespace kiln
