#pragma once

#include <optional>

#include "cookers/image/edges.h"
#include "cookers/image/image_loader.h"
#include "formats/base/diagnostics.h"
#include "formats/pack/texture_layout.h"

namespace kiln {

// What an expression's result is for, which decides how it is filtered.
struct ImageUse {
    TextureRole role = TextureRole::base_color;  // picks the stand-in for a missing image
    pack::TextureContent content = pack::TextureContent::color;
    bool alpha_is_opacity = true;
    bool turns_normals = false;  // flips and turns also change the vectors that the texels hold
    std::optional<Edges> edges;  // empty: wrap where the image is seen to tile
};

// Colour goes to linear light, and normals to unit length.
Raster ready_to_filter(Raster raster, const ImageUse& use);

class ImageEvaluator {
public:
    ImageEvaluator(ImageLoader load, Diagnostics& diagnostics) : load_(std::move(load)), diagnostics_(diagnostics) {}

    // Throws an Error if an operation does not suit its input.
    RasterSet evaluate(const ImageExpression& expression, const ImageUse& use);

    // The first image of the result, to decide by. The work is kept for the next evaluate() that contains `expression`.
    const Image& preview(const ImageExpression& expression, const ImageUse& use);
    bool previewed_a_cube() const { return previewed_ && previewed_->faces == 6; }

    // The blocks of the last image that was loaded, if it came as such.
    const std::shared_ptr<const Texture>& last_stored() const { return last_stored_; }

private:
    RasterSet load(const ImageExpression& leaf);
    RasterSet gather(const ImageExpression& expression, const ImageUse& use);
    Raster second_input(const ImageExpression& expression, const ImageUse& use);

    ImageLoader load_;
    Diagnostics& diagnostics_;
    ImageOp previewed_op_ = ImageOp::file;
    std::string previewed_form_;
    std::optional<RasterSet> previewed_;
    std::shared_ptr<const Texture> last_stored_;
};

}  // namespace kiln
