#pragma once

#include <optional>
#include <string>

#include "formats/material_terms.h"
#include "formats/scene/image_expression.h"

namespace kiln {

// A texture that a model needs, or an image that is a source itself: the image and all about its use that changes
// the cooked bytes.
struct TextureRequest {
    ImageExpression image;
    TextureRole role = TextureRole::base_color;
    Mapping mapping = Mapping::uv;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool nearest = false;
    std::optional<AlphaMode> alpha_mode;  // empty: the image's own alpha decides
    float alpha_cutoff = 0.5F;
};

// Equal for requests that cook to the same texture, so that models share it.
std::string texture_identity(const TextureRequest& request);

}  // namespace kiln
