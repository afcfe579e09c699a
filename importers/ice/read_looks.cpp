#include "importers/ice/read_looks.h"

#include <algorithm>

#include "formats/base/input_limits.h"

namespace kiln::ice {
namespace {

UvSettings read_uv_settings(FieldReader& in, bool has_wrapping) {
    std::array<float, 4> crop{};
    for (float& value : crop) value = in.real();
    std::array<Vec3, 4> rows{};
    for (Vec3& row : rows) row = in.vector();
    // The matrix works on Max's coordinates, whose v runs up; the crop works from the top.
    const auto place = [&](float s, float t) {
        const Vec3 moved = s * rows[0] + (1 - t) * rows[1] + rows[3];
        return Vec2(moved.x * crop[2] + crop[0], (1 - moved.y) * crop[3] + crop[1]);
    };
    UvSettings settings;
    if (place(1, 0) != place(0, 1))
        settings.transform = {place(1, 0) - place(0, 0), place(0, 1) - place(0, 0), place(0, 0)};
    for (Wrap* wrap : {&settings.wrap_u, &settings.wrap_v}) {
        if (!has_wrapping) break;
        const bool repeats = in.flag();
        *wrap = in.flag() ? Wrap::mirror : repeats ? Wrap::repeat : Wrap::clamp;
    }
    return settings;
}

Image read_pixels(FieldReader& in, bool has_palette) {
    const Location start = in.here();
    const std::uint32_t width = in.u32();
    const std::uint32_t height = in.u32();
    const std::uint32_t channels = in.flag() && !has_palette ? 4 : 3;
    const std::uint64_t count = std::uint64_t{width} * height;
    check_limit(Limit::pixels, count, start);
    if (!has_palette)
        return {width, height, channels, SampleType::u8, in.records<std::uint8_t>(count * channels, "bytes of pixels")};
    const ByteSpan palette = in.bytes(std::size_t{3} * 256);
    const ByteSpan indices = in.bytes(count);
    Image image = make_image(width, height, 3);
    for (std::size_t i = 0; i < indices.size(); ++i)
        std::copy_n(&palette[std::size_t{3} * indices[i]], 3, &image.samples[3 * i]);
    return image;
}

}  // namespace

TextureRecord read_texture(FieldReader& in) {
    TextureRecord texture{.offset = in.position()};
    texture.path = in.text();
    texture.id = in.u32();
    const std::uint8_t storage = in.version >= 2 ? in.u8() : 1;
    if (storage > 2) fail(in.location(in.position() - 1), "bad-data", "there is no texture storage {}", storage);
    if (storage == 0 && in.version >= 4) in.skip(1);
    if (storage != 0) {
        Image pixels = read_pixels(in, storage == 2);
        if (!pixels.samples.empty()) texture.embedded = embedded_image(texture.path, {.pixels = std::move(pixels)});
    }
    texture.uv = read_uv_settings(in, in.version >= 3);
    return texture;
}

MaterialRecord read_material(FieldReader& in, Diagnostics& diagnostics) {
    MaterialRecord material{.offset = in.position()};
    material.name = in.text();
    material.id = in.u32();
    for (std::uint32_t& texture : material.textures) texture = in.u32();
    for (float& amount : material.amounts) amount = in.real();
    MaxSurface& surface = material.surface;
    in.skip(12);  // ambient
    surface.diffuse = in.vector();
    surface.specular = in.vector();
    in.skip(12 + 4);  // filter colour and shading
    material.two_sided = in.bytes(6)[2] != 0;
    material.additive = in.u32() == 1;
    surface.glossiness = in.real();
    surface.specular_level = in.real();
    surface.self_illumination = in.real();
    surface.opacity = in.real();
    in.skip(std::size_t{6} * 4);
    if (in.version >= 2) material.diffuse_uv = read_uv_settings(in, in.version >= 4);
    if (in.version >= 8) read_uv_settings(in, true);  // the filter map's
    if (in.version >= 3) {
        const bool has_glow_color = in.flag();
        in.skip(4);
        const Vec3 glow = in.vector();
        if (has_glow_color) material.glow = glow;
    }
    for (int text = 0; text < 2 && in.version >= 5; ++text) in.text();
    for (int extra = 0; extra < (in.version >= 7 ? 3 : in.version == 6 ? 2 : 0); ++extra) {
        if (in.u32() != no_index) diagnostics.dropped(in.location(material.offset), "decal and detail maps");
    }
    return material;
}

}  // namespace kiln::ice
