#include <array>

#include "cli/info/describe.h"
#include "formats/base/strings.h"

namespace kiln {

Description describe_image(const ImportedImage& imported) {
    constexpr std::array channel_names = {"grey", "grey and alpha", "RGB", "RGBA"};
    const Image& image = imported.image;
    const std::size_t bits = 8 * sample_size(image.type);
    Description description{.json = Json::object({{"kind", "image"},
                                                  {"format", imported.format},
                                                  {"width", image.width},
                                                  {"height", image.height},
                                                  {"channels", image.channels},
                                                  {"bits", bits}})};
    description.line("{} image, {} x {}, {}, {}-bit{}", imported.format, image.width, image.height,
                     channel_names[image.channels - 1], bits, image.type == SampleType::f32 ? " float" : "");
    if (const Texture* texture = imported.stored.get()) {
        const std::string_view format = format_info(texture->format).name;
        description.json.set("pixel_format", format)
            .set("srgb", texture->srgb)
            .set("mips", texture->levels.size())
            .set("faces", texture->faces)
            .set("layers", texture->layers);
        description.line("  {}{}{}, {}, {}", format, texture->srgb ? " sRGB" : "", texture->faces == 6 ? " cube" : "",
                         counted(texture->levels.size(), "mip"), counted(texture->layers, "layer"));
    }
    return description;
}

}  // namespace kiln
