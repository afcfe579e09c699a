#include "cookers/image/image_edits.h"

#include <algorithm>

#include "cookers/image/channels.h"
#include "formats/base/diagnostics.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"

namespace kiln {
namespace {

ImageExpression companion_image(const ImageExpression& main, std::string path) {
    constexpr std::string_view placeholder = "{stem}";
    if (const std::size_t at = path.find(placeholder); at != std::string::npos) {
        const std::vector<const ImageExpression*> leaves = source_images(main);
        if (leaves.empty() || leaves[0]->op != ImageOp::file) return missing_image(std::move(path));
        // The stem is a whole path, so it also replaces a folder that a recipe has put before it.
        path.replace(0, at + placeholder.size(), without_extension(leaves[0]->name));
    }
    return file_image(normal_path(path));
}

ImageExpression numbered_frames(const std::string& path, std::uint32_t count) {
    const std::string_view stem = without_extension(path);
    std::size_t start = stem.size();
    while (start > 0 && is_digit(stem[start - 1]) && stem.size() - start < 9) --start;
    if (start == stem.size()) {
        fail({path}, "bad-sequence", "the name of a first frame must end in its number, as in 'fire_01.png'");
    }
    const unsigned long first = std::stoul(std::string(stem.substr(start)));
    ImageExpression frames{.op = ImageOp::sequence};
    for (std::uint32_t i = 0; i < count; ++i) {
        frames.inputs.push_back(file_image(fmt::format("{}{:0{}}{}", stem.substr(0, start), first + i,
                                                       stem.size() - start, path.substr(stem.size()))));
    }
    return frames;
}

ImageExpression named_faces(const std::string& path) {
    constexpr std::array<std::array<std::string_view, 6>, 3> namings = {{
        {"px", "nx", "py", "ny", "pz", "nz"},
        {"posx", "negx", "posy", "negy", "posz", "negz"},
        {"right", "left", "top", "bottom", "front", "back"},
    }};
    const std::string_view stem = without_extension(path);
    for (const auto& endings : namings) {
        if (!stem.ends_with(endings[0])) continue;
        ImageExpression cube{.op = ImageOp::cube_from_faces};
        for (const std::string_view ending : endings) {
            cube.inputs.push_back(file_image(fmt::format("{}{}{}", stem.substr(0, stem.size() - endings[0].size()),
                                                         ending, path.substr(stem.size()))));
        }
        return cube;
    }
    fail({path}, "bad-cube-map", "to find the other five faces, this name must end in 'px', 'posx' or 'right'");
}

ImageExpression with_channel_edits(ImageExpression image, const ImageEdits& edits) {
    if (edits.source_green_down) image = apply(ImageOp::invert_green, std::move(image));
    if (const auto key = edits.color_key) {
        image = apply(ImageOp::color_key, std::move(image),
                      {(*key)[0] / 255.0, (*key)[1] / 255.0, (*key)[2] / 255.0, edits.key_tolerance / 255.0});
    }
    for (std::size_t channel = 0; channel < 4; ++channel) {
        const PackedChannel& packed = edits.packed[channel];
        if (packed.path.empty()) continue;
        ImageExpression source =
            apply(ImageOp::extract_channel, companion_image(image, packed.path), {static_cast<double>(packed.channel)});
        image = apply_to_pair(ImageOp::replace_channel, std::move(image), std::move(source),
                              {static_cast<double>(channel)});
    }
    if (edits.swizzle.empty()) return image;
    std::vector<double> codes;
    for (const char letter : edits.swizzle) codes.push_back(static_cast<double>(swizzle_letters.find(letter)));
    return apply(ImageOp::swizzle, std::move(image), std::move(codes));
}

ImageExpression with_layout_edits(ImageExpression image, const ImageEdits& edits) {
    // A projection goes straight to a size that is given in full.
    const double size = edits.size.width > 0 ? edits.size.width : edits.size.height;
    const double face_size = edits.sphere_map ? 0 : size;
    if (edits.sheet[0] > 0) {
        image = apply(ImageOp::frames_from_sheet, std::move(image), {1.0 * edits.sheet[0], 1.0 * edits.sheet[1]});
    }
    if (edits.cube == CubeSource::cross) image = apply(ImageOp::cube_from_cross, std::move(image));
    if (edits.cube == CubeSource::panorama) image = apply(ImageOp::cube_from_panorama, std::move(image), {face_size});
    if (edits.cube == CubeSource::sphere) image = apply(ImageOp::cube_from_sphere_map, std::move(image), {face_size});
    return edits.sphere_map ? apply(ImageOp::sphere_map, std::move(image), {size}) : std::move(image);
}

}  // namespace

ImageExpression with_sibling_images(ImageExpression image, const ImageEdits& edits) {
    if (edits.cube == CubeSource::normalization) {
        const std::uint32_t size = std::max(edits.size.width, edits.size.height);
        return {.op = ImageOp::normalization_cube, .numbers = {size > 0 ? size : 64.0}};
    }
    const bool faces = edits.cube == CubeSource::faces;
    const ImageOp wanted = faces ? ImageOp::cube_from_faces : ImageOp::sequence;
    if ((!faces && edits.frames == 0) || image.op == wanted || image.op == ImageOp::missing) return image;
    if (image.op != ImageOp::file || (faces && edits.frames > 0)) {
        fail({}, "bad-image-operation",
             "only a plain image file can be the first of several, and of faces or frames, not both");
    }
    return faces ? named_faces(image.name) : numbered_frames(image.name, edits.frames);
}

ImageExpression with_rearranging_edits(ImageExpression image, const ImageEdits& edits) {
    image = with_channel_edits(std::move(image), edits);
    if (const auto crop = edits.crop) {
        image = apply(ImageOp::crop, std::move(image),
                      {1.0 * crop->x, 1.0 * crop->y, 1.0 * crop->width, 1.0 * crop->height});
    }
    if (edits.flip_x) image = apply(ImageOp::flip_x, std::move(image));
    if (edits.flip_y) image = apply(ImageOp::flip_y, std::move(image));
    if (edits.quarter_turns != 0) image = apply(ImageOp::rotate, std::move(image), {1.0 * edits.quarter_turns});
    return image;
}

ImageExpression with_filtering_edits(ImageExpression image, const ImageEdits& edits, bool from_heights) {
    image = with_layout_edits(std::move(image), edits);
    if (edits.size != ImageSize{}) image = resized_image(std::move(image), edits.size, edits.filter);
    if (from_heights) {
        image = apply(ImageOp::normal_from_height, std::move(image),
                      {static_cast<double>(edits.normal_kernel), edits.normal_strength});
    }
    if (!edits.detail_normals.empty()) {
        ImageExpression detail = companion_image(image, edits.detail_normals);
        if (edits.source_green_down) detail = apply(ImageOp::invert_green, std::move(detail));
        image = apply_to_pair(ImageOp::combine_normals, std::move(image), std::move(detail));
    }
    return edits.green_down ? apply(ImageOp::invert_green, std::move(image)) : std::move(image);
}

ImageExpression with_islands_bled(ImageExpression image, std::span<const float> triangles, bool only_atlases) {
    std::vector<double> numbers{only_atlases ? 1.0 : 0.0};
    numbers.insert(numbers.end(), triangles.begin(), triangles.end());
    return apply(ImageOp::bleed_islands, std::move(image), std::move(numbers));
}

}  // namespace kiln
