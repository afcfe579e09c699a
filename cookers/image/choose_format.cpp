#include "cookers/image/choose_format.h"

namespace kiln {
namespace {

bool is_linear_only(PixelFormat format) {
    return format == PixelFormat::bc4 || format == PixelFormat::bc5;
}

PixelFormat automatic_format(const TextureFacts& facts, const TextureOptions& options) {
    const bool mobile = options.target == TextureTarget::mobile;
    if (options.target == TextureTarget::gles2) return PixelFormat::rgba8;
    // Encoding blocks again could only lose.
    if (facts.stored && *facts.stored != PixelFormat::rgba8 && (*facts.stored >= PixelFormat::astc4x4) == mobile &&
        !(facts.content == pack::TextureContent::color && is_linear_only(*facts.stored))) {
        return *facts.stored;
    }
    // Four texels take no more room than one block, and a table of directions must be exact.
    if (facts.texels <= 4 || options.edits.cube == CubeSource::normalization) return PixelFormat::rgba8;
    if (mobile) return PixelFormat::astc4x4;
    if (facts.content == pack::TextureContent::normal) return PixelFormat::bc5;
    const bool one_value = facts.grey && facts.alpha == AlphaMode::opaque;
    return facts.content == pack::TextureContent::data && one_value ? PixelFormat::bc4 : PixelFormat::bc7;
}

}  // namespace

PixelFormat choose_format(const TextureFacts& facts, const TextureOptions& options, Diagnostics& diagnostics) {
    if (!options.format) return automatic_format(facts, options);
    PixelFormat format = *options.format;
    const std::string_view name = format_info(format).name;
    if (facts.content == pack::TextureContent::color && is_linear_only(format)) {
        fail({}, "wrong-format", "{} cannot hold sRGB colour; use bc1, bc3 or bc7 for this texture", name);
    }
    if (facts.content == pack::TextureContent::normal && format == PixelFormat::bc4) {
        fail({}, "wrong-format", "bc4 has one channel and cannot hold normals; use bc5");
    }
    const bool transparent = facts.alpha != AlphaMode::opaque;
    if (format == PixelFormat::bc1 && transparent && facts.alpha_matters) format = PixelFormat::bc1_cutout;
    const auto warn_of = [&](std::string_view loss) {
        diagnostics.warn({}, "format-loses-channels", "{} {}; bc7 would keep all of the image", name, loss);
    };
    if (format == PixelFormat::bc1_cutout && facts.alpha == AlphaMode::blend) {
        warn_of("has only clear and solid texels, so the soft alpha is lost");
    } else if (format == PixelFormat::bc4 && (!facts.grey || transparent)) {
        warn_of("keeps only red");
    } else if (format == PixelFormat::bc5 && facts.content == pack::TextureContent::data &&
               ((facts.has_blue && !facts.grey) || transparent)) {
        warn_of("keeps only red and green");
    } else if (format == PixelFormat::bc1 && transparent && facts.content != pack::TextureContent::color) {
        warn_of("drops the alpha channel");
    }
    return format;
}

}  // namespace kiln
