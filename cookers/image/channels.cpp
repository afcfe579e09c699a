#include "cookers/image/channels.h"

#include <algorithm>
#include <cmath>

namespace kiln {

Raster swizzled(Raster input, std::string_view letters) {
    input = in_stored_values(std::move(input));
    std::array<std::size_t, 4> sources{};
    Texel factor{};
    Texel offset{};
    for (std::size_t channel = 0; channel < 4; ++channel) {
        std::size_t code = swizzle_letters.find(letters[channel]);
        if (code < 8 && code % 4 < 3 && input.channels < 3) code -= code % 4;
        sources[channel] = code % 4;
        factor[channel] = code < 4 ? 1.0F : code < 8 ? -1.0F : 0.0F;
        offset[channel] = code < 4 || code == 8 ? 0.0F : 1.0F;
    }
    const auto same = [&](std::size_t a, std::size_t b) {
        return sources[a] == sources[b] && factor[a] == factor[b] && offset[a] == offset[b];
    };
    const bool opaque = letters[3] == '1' || (letters[3] == 'a' && !input.has_alpha());
    RasterShape shape = input;
    shape.channels = (same(0, 1) && same(0, 2) ? 1 : 3) + (opaque ? 0 : 1);
    return map_texels(std::move(input), shape, [=](Texel texel) {
        return Texel{texel[sources[0]], texel[sources[1]], texel[sources[2]], texel[sources[3]]} * factor + offset;
    });
}

Raster grey_of(Raster input) {
    input = in_stored_values(std::move(input));
    if (input.channels == 1) return input;
    RasterShape shape = input;
    shape.channels = 1;
    return map_texels(std::move(input), shape, [](Texel texel) {
        // In this form, grey stays exactly as it is.
        const float grey = texel[1] + 0.2126F * (texel[0] - texel[1]) + 0.0722F * (texel[2] - texel[1]);
        return Texel{grey, grey, grey, 1};
    });
}

Raster with_channel(Raster input, std::size_t channel, Raster source) {
    input = in_stored_values(std::move(input));
    RasterShape shape = input;
    shape.channels = channel == 3 || input.has_alpha() ? 4 : 3;
    shape.type = std::max(shape.type, source.type);
    return combine_texels(std::move(input), in_stored_values(std::move(source)), shape,
                          [channel](Texel texel, Texel other) {
                              texel[channel] = other[0];
                              return texel;
                          });
}

Raster color_keyed(Raster input, Texel key, float tolerance) {
    input = in_stored_values(std::move(input));
    RasterShape shape = input;
    if (!shape.has_alpha()) ++shape.channels;
    return map_texels(std::move(input), shape, [key, reach = tolerance + 0.5F / 255](Texel texel) {
        const Texel away = texel - key;
        if (std::max({std::abs(away[0]), std::abs(away[1]), std::abs(away[2])}) < reach) texel[3] = 0;
        return texel;
    });
}

Raster premultiplied(Raster input) {
    if (input.premultiplied || !input.has_alpha()) return input;
    RasterShape shape = input;
    shape.premultiplied = true;
    return map_texels(std::move(input), shape,
                      [](Texel texel) { return texel * Texel{texel[3], texel[3], texel[3], 1}; });
}

}  // namespace kiln
