#pragma once

#include <optional>
#include <string>
#include <vector>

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

    // These two are no part of the identity.
    bool is_source = false;  // nothing says how it is used, so `role` is only a default
    // Three UV pairs, from 0 to 1, for each triangle that shows it. Empty if any part may be seen, as when it tiles.
    std::vector<float> islands;
};

// Equal for requests that cook to the same texture, so that models share it.
std::string texture_identity(const TextureRequest& request);

// Makes `shared` serve another request of the same identity as well.
void merge_requests(TextureRequest& shared, const TextureRequest& other);

}  // namespace kiln
