#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/base/bytes.h"
#include "formats/image/image.h"

namespace kiln {

enum class ImageOp : std::uint8_t {
    // Leaves.
    file,      // `name` is the path that was found
    missing,   // `name` is as the source wrote it; the cooker makes a stand-in
    embedded,  // `name` is a label, maybe empty, for `embedded`
    solid,     // `numbers` are R, G, B, A from 0 to 1

    // Doom 3's image programs. They work on 8-bit values, and their normal maps have green pointing down.
    doom_heightmap,  // one number: the scale
    doom_add_normals,
    doom_smooth_normals,
    add,
    scale,  // four numbers: a factor for each channel
    invert_alpha,
    invert_color,
    make_intensity,
    make_alpha,

    invert_green,     // between the two conventions for normal maps
    extract_channel,  // one number, 0 to 3: that channel as a grey image
    flip_x,
    flip_y,
    transpose,
    cube_from_faces,  // six inputs: +X, -X, +Y, -Y, +Z, -Z
    sequence,         // the inputs are the frames of an animated texture
};

// An image inside a model file: a whole PNG or the like in `encoded`, or else `pixels`.
struct EmbeddedImage {
    Bytes encoded;
    Image pixels;
};

// A recipe for an image. Materials hold these and not paths, because scripts nest operations on their images.
struct ImageExpression {
    ImageOp op = ImageOp::solid;
    std::string name;
    std::vector<double> numbers;
    std::vector<ImageExpression> inputs;
    std::shared_ptr<const EmbeddedImage> embedded;
};

ImageExpression file_image(std::string path);
ImageExpression missing_image(std::string name_as_written);
ImageExpression embedded_image(std::string label, EmbeddedImage image);
ImageExpression solid_image(double red, double green, double blue, double alpha = 1);
ImageExpression apply(ImageOp op, ImageExpression input, std::vector<double> numbers = {});

// The file, missing and embedded leaves, left to right.
std::vector<const ImageExpression*> source_images(const ImageExpression& expression);

// Equal for expressions that give the same image from the same files: a texture's identity.
std::string canonical_form(const ImageExpression& expression);

}  // namespace kiln
