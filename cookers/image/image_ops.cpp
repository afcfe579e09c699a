#include "cookers/image/image_ops.h"

#include <algorithm>
#include <cmath>

#include "cookers/image/bleed.h"
#include "cookers/image/bleed_islands.h"
#include "cookers/image/channels.h"
#include "cookers/image/cube_maps.h"
#include "cookers/image/doom_programs.h"
#include "cookers/image/normal_maps.h"
#include "cookers/image/resample.h"
#include "formats/base/input_limits.h"
#include "formats/image/rearrange.h"

namespace kiln {
namespace {

constexpr std::uint32_t longest_image_side = 1U << 28;

template <class Enumeration>
Enumeration op_choice(const ImageExpression& node, std::size_t index, Enumeration last) {
    return static_cast<Enumeration>(op_whole_number(node, index, 0, static_cast<std::uint32_t>(last)));
}

std::uint32_t whole_extent(double extent) {
    return static_cast<std::uint32_t>(std::clamp<double>(std::round(extent), 1, UINT32_MAX / 2));
}

std::uint32_t rounded_to_power_of_two(std::uint32_t extent, PowerOfTwo rule) {
    const std::uint32_t below = std::bit_floor(extent);
    if (rule == PowerOfTwo::keep || below == extent) return extent;
    const bool nearer_above = 2 * (extent - below) >= below;
    return rule == PowerOfTwo::up || (rule == PowerOfTwo::nearest && nearer_above) ? 2 * below : below;
}

Raster resize_node(const ImageExpression& node, Raster input, const ImageUse& use) {
    const double wanted_width = op_whole_number(node, 0, 0, UINT32_MAX);
    const double wanted_height = op_whole_number(node, 1, 0, UINT32_MAX);
    const double factor = op_number(node, 2, 0, 1e9) / 100;
    const PowerOfTwo rule = op_choice(node, 3, PowerOfTwo::up);
    std::uint32_t longest = op_whole_number(node, 4, 0, UINT32_MAX);

    double scale_x = wanted_width > 0 ? wanted_width / input.width : 0;
    const double scale_y = wanted_height > 0 ? wanted_height / input.height : scale_x > 0 ? scale_x : 1;
    if (scale_x == 0) scale_x = scale_y;
    std::uint32_t width = rounded_to_power_of_two(whole_extent(input.width * scale_x * factor), rule);
    std::uint32_t height = rounded_to_power_of_two(whole_extent(input.height * scale_y * factor), rule);
    if (rule != PowerOfTwo::keep) longest = std::bit_floor(longest);
    if (longest > 0 && std::max(width, height) > longest) {
        const double shrink = static_cast<double>(longest) / std::max(width, height);
        width = whole_extent(width * shrink);
        height = whole_extent(height * shrink);
    }
    return resized(std::move(input), width, height, use, op_choice(node, 5, ResizeFilter::kaiser));
}

Raster crop_node(const ImageExpression& node, Raster input) {
    const PixelRectangle area{op_whole_number(node, 0, 0, UINT32_MAX), op_whole_number(node, 1, 0, UINT32_MAX),
                              op_whole_number(node, 2, 1, UINT32_MAX), op_whole_number(node, 3, 1, UINT32_MAX)};
    if (std::uint64_t{area.x} + area.width > input.width || std::uint64_t{area.y} + area.height > input.height) {
        fail({}, "bad-crop", "the crop {}x{}+{}+{} reaches outside the {}x{} image", area.width, area.height, area.x,
             area.y, input.width, input.height);
    }
    return with_pixels(std::move(input), [&](const Image& image) { return cropped(image, area); });
}

// Every flip and turn is a transposition, or none, and then flips.
Raster reoriented(Raster input, bool transpose, bool mirror_x, bool mirror_y, const ImageUse& use) {
    Raster result = with_pixels(std::move(input), [&](Image image) {
        if (transpose) image = transposed(image);
        if (mirror_x) flip_x(image);
        if (mirror_y) flip_y(image);
        return image;
    });
    if (!use.turns_normals) return result;
    // Green points up and rows run down, so a transposition negates both axes as it swaps them.
    std::string letters = transpose ? "grba" : "rgba";
    if (mirror_x != transpose) letters[0] = transpose ? 'G' : 'R';
    if (mirror_y != transpose) letters[1] = transpose ? 'R' : 'G';
    return swizzled(std::move(result), letters);
}

Image doom_pixels(Raster raster) {
    return to_image(std::move(raster), 4, SampleType::u8);
}

Raster swizzle_node(const ImageExpression& node, Raster input) {
    std::string letters;
    for (std::size_t i = 0; i < 4; ++i) letters += swizzle_letters[op_whole_number(node, i, 0, 9)];
    return swizzled(std::move(input), letters);
}

Raster channel_node(const ImageExpression& node, Raster input) {
    const std::uint32_t channel = op_whole_number(node, 0, 0, 4);
    if (channel == 4) return grey_of(std::move(input));
    return swizzled(std::move(input), std::string(3, swizzle_letters[channel]) + '1');
}

Raster islands_node(const ImageExpression& node, Raster input, Diagnostics& diagnostics) {
    const bool only_atlases = op_whole_number(node, 0, 0, 1) == 1;
    return with_pixels(std::move(input), [&](Image image) {
        if (bleed_islands(image, std::span(node.numbers).subspan(1), only_atlases)) {
            diagnostics.note({}, "islands", "filled {} between the UV islands with their nearest colours",
                             only_atlases ? "the flat background" : "the gaps");
        } else if (!only_atlases) {
            diagnostics.warn({}, "islands",
                             "the UV triangles overlap too heavily for an atlas; left the image as it is");
        }
        return image;
    });
}

// `size` is the node's wish, and `natural` what loses no detail.
std::uint32_t projected_size(const ImageExpression& node, std::uint32_t natural, std::uint32_t images) {
    const std::uint32_t wanted = op_whole_number(node, 0, 0, longest_image_side);
    const std::uint64_t size = wanted > 0 ? wanted : std::max(natural, 1U);
    check_limit(Limit::pixels, size * size * images, {});
    return static_cast<std::uint32_t>(size);
}

// Projections take one bilinear sample for each texel, so a much larger input must shrink first.
Raster projection_input(Raster input, std::uint32_t width, std::uint32_t height, ImageUse use, Edge across) {
    use.edges = Edges{across, Edge::clamp};
    width = std::min(width, input.width);
    height = std::min(height, input.height);
    return ready_to_filter(resized(std::move(input), width, height, use), use);
}

RasterSet panorama_to_cube(Raster panorama, std::uint32_t size, const ImageUse& use) {
    return cube_from_panorama(projection_input(std::move(panorama), 4 * size, 2 * size, use, Edge::wrap), size);
}

RasterSet sphere_map_node(const ImageExpression& node, RasterSet input, const ImageUse& use) {
    const Raster first = input.surfaces.front();
    if (input.faces == 1 && is_cross_or_strip(first)) input = cube_from_cross(first);
    const std::uint32_t size =
        projected_size(node, input.faces == 6 ? 2 * input.surfaces[0].width : first.width / 2, 1);
    const std::uint32_t face_size = (size + 1) / 2;
    if (input.faces == 1) input = panorama_to_cube(first, face_size, use);
    for (Raster& face : input.surfaces)
        face = projection_input(std::move(face), face_size, face_size, use, Edge::clamp);
    return {{sphere_map_of(input, size)}};
}

RasterSet sheet_node(const ImageExpression& node, Raster sheet) {
    const std::uint32_t columns = op_whole_number(node, 0, 1, UINT32_MAX);
    const std::uint32_t rows = op_whole_number(node, 1, 1, UINT32_MAX);
    if (sheet.width % columns != 0 || sheet.height % rows != 0) {
        fail({}, "bad-sheet", "a {}x{} image does not divide into {}x{} frames of whole pixels", sheet.width,
             sheet.height, columns, rows);
    }
    check_limit(Limit::frames, std::uint64_t{columns} * rows, {});
    sheet = with_pixels(std::move(sheet), [](Image image) { return image; });
    const std::uint32_t width = sheet.width / columns;
    const std::uint32_t height = sheet.height / rows;
    RasterSet frames;
    for (std::uint32_t i = 0; i < columns * rows; ++i) {
        frames.surfaces.push_back(
            stored_raster(cropped(*sheet.image, {i % columns * width, i / columns * height, width, height})));
        frames.surfaces.back().type = sheet.type;
    }
    return frames;
}

}  // namespace

double op_number(const ImageExpression& node, std::size_t index, double least, double most) {
    if (index >= node.numbers.size() || !(node.numbers[index] >= least && node.numbers[index] <= most)) {
        fail({}, "bad-image-operation", "argument {} of an image operation must be a number from {} to {}", index + 1,
             least, most);
    }
    return node.numbers[index];
}

std::uint32_t op_whole_number(const ImageExpression& node, std::size_t index, std::uint32_t least, std::uint32_t most) {
    return static_cast<std::uint32_t>(op_number(node, index, least, most));
}

Raster resized(Raster input, std::uint32_t width, std::uint32_t height, const ImageUse& use, ResizeFilter filter) {
    if (width == input.width && height == input.height) return input;
    check_limit(Limit::pixels, std::uint64_t{width} * height, {});
    const ResampleOptions options{filter, use.edges ? *use.edges : guess_edges(input), use.alpha_is_opacity};
    Raster result = resample(ready_to_filter(std::move(input), use), width, height, options);
    return use.content == pack::TextureContent::normal ? renormalized(std::move(result)) : result;
}

Raster apply_image_op(const ImageExpression& node, Raster input, const ImageUse& use, Diagnostics& diagnostics) {
    const auto number = [&](std::size_t index) { return op_number(node, index, -1e30, 1e30); };
    const auto fraction = [&](std::size_t index) { return static_cast<float>(op_number(node, index, 0, 1)); };
    switch (node.op) {
        case ImageOp::doom_heightmap: return stored_raster(doom::heightmap(doom_pixels(std::move(input)), number(0)));
        case ImageOp::doom_smooth_normals: return stored_raster(doom::smooth_normals(doom_pixels(std::move(input))));
        case ImageOp::scale:
            return stored_raster(
                doom::scale(doom_pixels(std::move(input)), std::array{number(0), number(1), number(2), number(3)}));
        case ImageOp::make_alpha: return stored_raster(doom::make_alpha(doom_pixels(std::move(input))));
        case ImageOp::invert_alpha: return swizzled(std::move(input), "rgbA");
        case ImageOp::invert_color: return swizzled(std::move(input), "RGBa");
        case ImageOp::make_intensity: return swizzled(std::move(input), "rrrr");
        case ImageOp::invert_green: return swizzled(std::move(input), "rGba");
        case ImageOp::extract_channel: return channel_node(node, std::move(input));
        case ImageOp::swizzle: return swizzle_node(node, std::move(input));
        case ImageOp::flip_x: return reoriented(std::move(input), false, true, false, use);
        case ImageOp::flip_y: return reoriented(std::move(input), false, false, true, use);
        case ImageOp::transpose: return reoriented(std::move(input), true, false, false, use);
        case ImageOp::rotate: {
            const std::uint32_t turns = op_whole_number(node, 0, 0, 3);
            return reoriented(std::move(input), turns % 2 == 1, turns == 1 || turns == 2, turns >= 2, use);
        }
        case ImageOp::crop: return crop_node(node, std::move(input));
        case ImageOp::resize: return resize_node(node, std::move(input), use);
        case ImageOp::normal_from_height: {
            const Edges edges = use.edges ? *use.edges : guess_edges(input);
            return normals_from_height(grey_of(std::move(input)), op_choice(node, 0, SlopeKernel::central),
                                       static_cast<float>(op_number(node, 1, -1e4, 1e4)), edges);
        }
        case ImageOp::color_key:
            return color_keyed(std::move(input), Texel{fraction(0), fraction(1), fraction(2), 0}, fraction(3));
        case ImageOp::premultiply:
            return input.has_alpha() ? premultiplied(ready_to_filter(std::move(input), use)) : input;
        case ImageOp::bleed_alpha:
            return with_pixels(std::move(input), [](Image image) {
                bleed_into_transparent(image);
                return image;
            });
        case ImageOp::bleed_islands: return islands_node(node, std::move(input), diagnostics);
        default: fail({}, "bad-image-operation", "an image operation that needs two images was given one");
    }
}

Raster apply_image_op(const ImageExpression& node, Raster first, Raster second, const ImageUse& use) {
    if (node.op == ImageOp::add || node.op == ImageOp::doom_add_normals) {
        const auto program = node.op == ImageOp::add ? doom::add : doom::add_normals;
        return stored_raster(program(doom_pixels(std::move(first)), doom_pixels(std::move(second))));
    }
    if (node.op == ImageOp::combine_normals) {
        second = resized(std::move(second), first.width, first.height, use);
        return combined_normals(std::move(first), std::move(second));
    }
    if (node.op != ImageOp::replace_channel) {
        fail({}, "bad-image-operation", "an image operation that needs one image was given two");
    }
    const ImageUse as_data{.content = pack::TextureContent::data, .edges = use.edges};
    second = resized(grey_of(std::move(second)), first.width, first.height, as_data);
    return with_channel(std::move(first), op_whole_number(node, 0, 0, 3), std::move(second));
}

bool changes_layout(ImageOp op) {
    using enum ImageOp;
    return op == cube_from_cross || op == cube_from_panorama || op == cube_from_sphere_map || op == sphere_map ||
           op == frames_from_sheet;
}

RasterSet apply_layout_op(const ImageExpression& node, RasterSet input, const ImageUse& use) {
    if (input.surfaces.size() != (node.op == ImageOp::sphere_map ? input.faces : 1)) {
        fail({}, "bad-image-operation", "this needs a single picture, but the source holds {} faces or frames",
             input.surfaces.size());
    }
    if (node.op == ImageOp::sphere_map) return sphere_map_node(node, std::move(input), use);
    Raster image = std::move(input.surfaces.front());
    if (node.op == ImageOp::frames_from_sheet) return sheet_node(node, std::move(image));
    if (node.op == ImageOp::cube_from_cross) return cube_from_cross(std::move(image));
    if (node.op == ImageOp::cube_from_panorama) {
        const std::uint32_t size = projected_size(node, image.width / 4, 6);
        return panorama_to_cube(std::move(image), size, use);
    }
    const std::uint32_t size = projected_size(node, image.width / 2, 6);
    return cube_from_sphere_map(projection_input(std::move(image), 3 * size, 3 * size, use, Edge::clamp), size);
}

}  // namespace kiln
