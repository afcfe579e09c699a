#include "cookers/image/mips.h"

#include <utility>

#include "cookers/image/alpha_coverage.h"
#include "cookers/image/bleed.h"
#include "cookers/image/normal_maps.h"
#include "cookers/image/resample.h"
#include "formats/pixel_format.h"

namespace kiln {
namespace {

Image rounded_level(Raster raster, const ImageUse& use) {
    if (use.content == pack::TextureContent::normal) raster = renormalized(std::move(raster));
    // The GPU will undo an sRGB curve, so light that never had one needs it.
    if (use.content == pack::TextureContent::color && raster.tone == Tone::radiance) {
        raster = map_texels(raster, raster, [](Texel texel) { return texel; });
        raster.tone = Tone::decoded;
    }
    return to_image(std::move(raster), 4, SampleType::u8);
}

}  // namespace

Image MipChain::top_level(Raster& raster, const ImageUse& use) {
    raster = remembered(std::move(raster));
    return rounded_level(raster, use);
}

MipChain::MipChain(Raster raster, Image top, const MipOptions& options)
    : top_(std::move(top)), options_(options), edges_(options.use.edges ? *options.use.edges : guess_edges(raster)) {
    level_ = ready_to_filter(std::move(raster), options.use);
    if (options.cutoff) coverage_ = alpha_coverage(*top_, options.opacity_channel, *options.cutoff);
}

Image MipChain::next() {
    Image image = top_ ? *std::exchange(top_, std::nullopt) : smaller_level();
    if (options_.bleed) bleed_into_transparent(image);
    return image;
}

Image MipChain::smaller_level() {
    const std::uint32_t width = mip_extent(level_.width, 1);
    const std::uint32_t height = mip_extent(level_.height, 1);
    level_ = remembered(
        resample(std::move(level_), width, height, {options_.filter, edges_, options_.use.alpha_is_opacity}));
    Image image = rounded_level(level_, options_.use);
    if (options_.cutoff) keep_alpha_coverage(image, level_, options_.opacity_channel, *options_.cutoff, coverage_);
    return image;
}

}  // namespace kiln
