#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "cookers/image/bleed.h"
#include "cookers/image/cook_texture.h"
#include "cookers/image/evaluate.h"
#include "cookers/image/filter_taps.h"
#include "cookers/image/srgb.h"
#include "tests/support/importing.h"

namespace kiln {
namespace {

ImageExpression typed_pixels(std::uint32_t width, std::uint32_t channels, Bytes samples) {
    const auto height = static_cast<std::uint32_t>(samples.size() / channels / width);
    return embedded_image("", {.pixels = {width, height, channels, SampleType::u8, std::move(samples)}});
}

ImageSet load_typed_pixels(const ImageExpression& leaf) {
    return leaf.embedded->pixels;
}

Bytes evaluated_rgba(const ImageExpression& expression) {
    Diagnostics diagnostics;
    const RasterSet set = ImageEvaluator(load_typed_pixels, diagnostics).evaluate(expression, {});
    return to_image(set.surfaces.front(), 4, SampleType::u8).samples;
}

CookedTexture cooked_as_rgba8(const TextureRequest& request) {
    Diagnostics diagnostics;
    return make_texture(request, {.format = PixelFormat::rgba8}, load_typed_pixels, diagnostics);
}

TEST(Srgb, TablesMatchTheFormula) {
    const auto encode = [](double x) { return x <= 0.0031308 ? 12.92 * x : 1.055 * std::pow(x, 1 / 2.4) - 0.055; };
    for (int value = 0; value < 256; ++value) {
        ASSERT_EQ(SrgbBytes::get().encode(SrgbBytes::get().linear_values()[value]), value);
    }
    for (int value = 0; value < 65536; value += 3) {
        const float encoded = static_cast<float>(value) / 65535;
        const float linear = SrgbCurve::get().decode(encoded);
        ASSERT_NEAR(encode(linear), encoded, 0.2 / 65535);
        ASSERT_EQ(to_unorm<std::uint16_t>(SrgbCurve::get().encode(linear)), value);
        ASSERT_NEAR(SrgbBytes::get().encode(linear), 255 * encode(linear), 0.5001);
    }
}

TEST(FilterTaps, AreCentredOnTheirOutputAndAddUpToOne) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const auto filter = static_cast<ResizeFilter>(trial % 6);
        const std::uint32_t from = 1 + random() % 40;
        const std::uint32_t to = 1 + random() % 40;
        const FilterTaps taps = filter_taps(filter, from, to);
        for (std::size_t output = 0; output < to; ++output) {
            double sum = 0;
            double center = 0;
            for (std::size_t tap = 0; tap < taps.count; ++tap) {
                const double weight = taps.weights[output * taps.count + tap];
                sum += weight;
                center += weight * (static_cast<double>(taps.first[output]) + static_cast<double>(tap) + 0.5);
            }
            const double slack = filter == ResizeFilter::box && to > from ? 0.5 : 0.13;
            ASSERT_NEAR(sum, 1, 1e-5);
            ASSERT_NEAR(center, (static_cast<double>(output) + 0.5) * from / to, slack) << trial;
        }
    }
}

TEST(Bleed, EachGapTakesANearestSource) {
    std::mt19937 random(2);
    for (const std::uint32_t height : {1U, 9U, 250U}) {
        Image image = make_image(23, height, 3);
        std::vector<BleedTexel> texels(pixel_count(image), BleedTexel::gap);
        std::vector<std::pair<int, int>> sources;
        for (int i = 0; i < 7; ++i) {
            const auto [x, y] = sources.emplace_back(random() % 23, random() % height);
            texels[y * 23 + x] = BleedTexel::source;
            std::ranges::copy(std::array{x, y}, &image.samples[3 * (std::size_t{23} * y + x)]);
        }
        fill_gaps(image, texels, true);
        for (std::size_t i = 0; i < texels.size(); ++i) {
            const auto distance = [x = static_cast<int>(i % 23), y = static_cast<int>(i / 23)](std::pair<int, int> to) {
                return (to.first - x) * (to.first - x) + (to.second - y) * (to.second - y);
            };
            ASSERT_EQ(distance({image.samples[3 * i], image.samples[3 * i + 1]}),
                      distance(std::ranges::min(sources, {}, distance)));
        }
    }
}

TEST(DoomPrograms, HeightmapSlopesDownhillAndWraps) {
    // A drop of 64 at a scale of 4 is a slope of 1, and 127 / sqrt(2) is 89.8.
    EXPECT_EQ(evaluated_rgba(apply(ImageOp::doom_heightmap, typed_pixels(2, 1, {64, 0}), {4})),
              (Bytes{217, 128, 217, 255, 38, 128, 217, 255}));
    EXPECT_EQ(evaluated_rgba(apply(ImageOp::doom_heightmap, typed_pixels(1, 1, {64, 0}), {4})),
              (Bytes{128, 217, 217, 255, 128, 38, 217, 255}));
}

TEST(DoomPrograms, NormalsAddAndSmooth) {
    // The short first normal gets z = 1, so the sum is (1, 0, 1).
    EXPECT_EQ(evaluated_rgba(apply_to_pair(ImageOp::doom_add_normals, typed_pixels(1, 3, {128, 128, 160}),
                                           typed_pixels(1, 3, {255, 128, 128}))),
              (Bytes{217, 128, 217, 255}));
    EXPECT_EQ(evaluated_rgba(apply(ImageOp::doom_smooth_normals,
                                   typed_pixels(3, 4, {255, 128, 128, 1, 0, 0, 0, 2, 128, 128, 255, 3}))),
              (Bytes{217, 128, 217, 1, 217, 128, 217, 2, 217, 128, 217, 3}));
}

TEST(DoomPrograms, ChannelArithmetic) {
    const ImageExpression pixel = typed_pixels(1, 4, {10, 21, 202, 40});
    EXPECT_EQ(evaluated_rgba(apply(ImageOp::scale, pixel, {2, 0.5, 2, -1})), (Bytes{20, 10, 255, 0}));
    EXPECT_EQ(evaluated_rgba(apply(ImageOp::invert_alpha, pixel)), (Bytes{10, 21, 202, 215}));
    EXPECT_EQ(evaluated_rgba(apply(ImageOp::invert_color, pixel)), (Bytes{245, 234, 53, 40}));
    EXPECT_EQ(evaluated_rgba(apply(ImageOp::make_intensity, pixel)), (Bytes{10, 10, 10, 10}));
    EXPECT_EQ(evaluated_rgba(apply(ImageOp::make_alpha, pixel)), (Bytes{255, 255, 255, 77}));
    EXPECT_EQ(evaluated_rgba(apply_to_pair(ImageOp::add, pixel, typed_pixels(2, 1, {100, 7}))),
              (Bytes{110, 121, 255, 255}));
}

TEST(ImageOps, MalformedNodesAreErrors) {
    const ImageExpression pixel = typed_pixels(1, 1, {9});
    for (const ImageExpression& node :
         {apply(ImageOp::scale, pixel, {1}), apply(ImageOp::add, pixel), apply(ImageOp::extract_channel, pixel, {7}),
          apply(ImageOp::doom_heightmap, pixel, {std::nan("")}), ImageExpression{.op = ImageOp::flip_x}}) {
        EXPECT_EQ(test::error_of([&] { evaluated_rgba(node); }).code, "bad-image-operation");
    }
}

TEST(CookTexture, StandInsAreLoudForColourAndNeutralForData) {
    const auto first_texel = [](TextureRole role) {
        const CookedTexture cooked = cooked_as_rgba8({missing_image("lost"), role});
        EXPECT_TRUE(cooked.info.stand_in);
        return Bytes(cooked.texture.levels[0].begin(), cooked.texture.levels[0].begin() + 4);
    };
    EXPECT_EQ(first_texel(TextureRole::base_color), (Bytes{255, 0, 255, 255}));
    EXPECT_EQ(first_texel(TextureRole::normal), (Bytes{128, 128, 255, 255}));
    EXPECT_EQ(first_texel(TextureRole::height), (Bytes{128, 128, 255, 255}));
    EXPECT_EQ(first_texel(TextureRole::opacity), (Bytes{255, 255, 255, 255}));
}

TEST(CookTexture, OpacityIsAlphaOrElseGreyAndGoesToRed) {
    const CookedTexture by_alpha = cooked_as_rgba8({typed_pixels(2, 2, {9, 255, 9, 0}), TextureRole::opacity});
    EXPECT_EQ(by_alpha.texture.levels[0], (Bytes{255, 255, 255, 255, 0, 0, 0, 255}));
    EXPECT_EQ(by_alpha.info.alpha, AlphaMode::mask);
    const CookedTexture by_grey = cooked_as_rgba8({typed_pixels(2, 2, {100, 255, 200, 255}), TextureRole::opacity});
    EXPECT_EQ(by_grey.texture.levels[1], (Bytes{150, 150, 150, 255}));
    EXPECT_EQ(by_grey.info.alpha, AlphaMode::blend);
}

TEST(CookTexture, AlphaThatIsNotOpacityHidesNoColour) {
    const ImageExpression image = typed_pixels(2, 4, {255, 0, 0, 0, 0, 255, 0, 255});
    const CookedTexture cooked = cooked_as_rgba8({.image = image, .alpha_mode = AlphaMode::opaque});
    EXPECT_EQ(cooked.texture.levels[0], image.embedded->pixels.samples);
    EXPECT_EQ(cooked.texture.levels[1], (Bytes{188, 188, 0, 128}));
}

TEST(CookTexture, AMissingFaceTakesTheSizeOfTheOthers) {
    ImageExpression cube{.op = ImageOp::cube_from_faces, .inputs = std::vector(6, typed_pixels(2, 1, {1, 2, 3, 4}))};
    cube.inputs[0] = missing_image("lost");
    const CookedTexture cooked = cooked_as_rgba8({cube, TextureRole::environment, Mapping::cube_world});
    EXPECT_EQ(cooked.info.faces, 6);
    EXPECT_EQ(cooked.info.wrap_u, Wrap::clamp);
    ASSERT_EQ(cooked.texture.levels[0].size(), 6U * 2 * 2 * 4);
    EXPECT_EQ(cooked.texture.levels[0][16 + 12], 4);
}

}  // namespace
}  // namespace kiln
