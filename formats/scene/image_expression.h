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
    extract_channel,  // one number, 0 to 3: that channel as a grey image; 4: the brightness
    flip_x,
    flip_y,
    transpose,
    cube_from_faces,  // six inputs: +X, -X, +Y, -Y, +Z, -Z
    sequence,         // the inputs are the frames of an animated texture

    crop,    // x, y, width, height, in pixels from the top left
    rotate,  // quarter turns clockwise
    resize,  // the fields of an ImageSize, then a ResizeFilter

    normal_from_height,  // a SlopeKernel, a strength: at 1, white is 1/32 of the longer side above black
    combine_normals,     // two inputs: the base, and detail that is laid over it

    swizzle,          // for each channel, 0 to 3 to take R, G, B or A, 4 to 7 for their inverses, 8 for 0 and 9 for 1
    replace_channel,  // one number, 0 to 3; that channel of the first input becomes the grey of the second
    color_key,        // R, G, B and a tolerance, from 0 to 1: that colour becomes transparent
    premultiply,
    bleed_alpha,    // gives each transparent texel the colour of the nearest visible one
    bleed_islands,  // 1 to act only on what looks like an atlas, else 0; then three UV pairs for each triangle

    cube_from_cross,       // or from a strip of six faces
    cube_from_panorama,    // the size of a face, or 0 to suit the input
    cube_from_sphere_map,  // the same
    normalization_cube,    // a leaf: the size of a face
    sphere_map,            // from a cube map or a panorama: the size, or 0 to suit the input
    frames_from_sheet,     // columns, rows
};

// `automatic` is box for exact halving and Mitchell otherwise.
enum class ResizeFilter : std::uint8_t { automatic, box, triangle, mitchell, lanczos, kaiser };
enum class PowerOfTwo : std::uint8_t { keep, nearest, down, up };
enum class SlopeKernel : std::uint8_t { sobel, central };

// A new size, worked out in the order of the fields and then reached in one step.
struct ImageSize {
    std::uint32_t width = 0;  // 0 keeps the proportions, or with both 0 the size
    std::uint32_t height = 0;
    double percent = 100;
    PowerOfTwo power_of_two = PowerOfTwo::keep;
    std::uint32_t longest_side = 0;  // at most; 0 for no limit
    bool operator==(const ImageSize&) const = default;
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
ImageExpression apply_to_pair(ImageOp op, ImageExpression first, ImageExpression second,
                              std::vector<double> numbers = {});
ImageExpression resized_image(ImageExpression input, const ImageSize& size, ResizeFilter filter);

// The file, missing and embedded leaves, left to right.
std::vector<const ImageExpression*> source_images(const ImageExpression& expression);

// Equal for expressions that give the same image from the same files: a texture's identity.
std::string canonical_form(const ImageExpression& expression);

}  // namespace kiln
