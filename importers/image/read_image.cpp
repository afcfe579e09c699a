#include "importers/image/read_image.h"

#include "formats/base/input_limits.h"
#include "formats/image/containers/dds.h"
#include "formats/image/containers/ktx2.h"
#include "importers/image/image_readers.h"

namespace kiln {
namespace {

struct ImageSignature {
    std::string_view start;
    std::string_view format;
};

constexpr auto image_signatures = std::to_array<ImageSignature>({
    {"\x89PNG", "png"},
    {"\xFF\xD8\xFF", "jpeg"},
    {"GIF8", "gif"},
    {"BM", "bmp"},
    {"8BPS", "psd"},
    {"#?RADIANCE", "hdr"},
    {"#?RGBE", "hdr"},
    {"\x01\xDA", "sgi"},
    {{"II*\0", 4}, "tiff"},
    {{"II+\0", 4}, "tiff"},
    {{"MM\0*", 4}, "tiff"},
    {{"MM\0+", 4}, "tiff"},
});

}  // namespace

void check_image_size(std::uint64_t width, std::uint64_t height, const Location& location) {
    if (width == 0 || height == 0) fail(location, "empty-image", "the image is {}x{} and has no pixels", width, height);
    check_limit(Limit::pixels, width * height, location);
}

std::string_view image_format_of(ByteSpan bytes) {
    for (const ImageSignature& signature : image_signatures) {
        if (as_text(bytes).starts_with(signature.start)) return signature.format;
    }
    if (is_dds(bytes)) return "dds";
    if (is_ktx2(bytes)) return "ktx2";
    return has_plausible_tga_header(bytes) ? "tga" : "";
}

ImportedImage read_image(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics) {
    const std::string format(image_format_of(bytes));
    if (format.empty()) {
        fail({.file = path, .offset = 0}, "unknown-image",
             "{}; kiln reads TGA, SGI, TIFF, PNG, JPEG, BMP, PSD, HDR, GIF, DDS and KTX2, and knows models by the "
             "endings that `kiln --help` lists",
             bytes.empty() ? "the file is empty" : "the file does not start like a known kind of image");
    }
    if (format == "dds" || format == "ktx2") {
        ImageSet images = read_image_set(bytes, path, diagnostics);
        return {std::move(images.surfaces.front()), format, std::move(images.stored)};
    }
    if (format == "tga") return {read_tga(bytes, path, diagnostics), format};
    if (format == "sgi") return {read_sgi(bytes, path, diagnostics), format};
    if (format == "tiff") return {read_tiff(bytes, path, diagnostics), format};
    return {read_with_stb(bytes, path, format), format};
}

ImageSet read_image_set(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics) {
    if (!is_dds(bytes) && !is_ktx2(bytes)) return read_image(bytes, path, diagnostics).image;
    Texture texture = is_dds(bytes) ? read_dds(bytes, path, diagnostics) : read_ktx2(bytes, path, diagnostics);
    ImageSet images = decode_level(texture, 0);
    images.stored = std::make_shared<const Texture>(std::move(texture));
    return images;
}

}  // namespace kiln
