#include <gtest/gtest.h>
#include <stb_dxt.h>

#include <cmath>
#include <set>

#include "cookers/image/blocks/block_encoders.h"
#include "cookers/image/blocks/psnr.h"
#include "formats/image/blocks/decode.h"
#include "tests/support/block_images.h"

namespace kiln {
namespace {

using enum PixelFormat;
using test::patchwork_image;

constexpr std::array bc_formats = {bc1, bc1_cutout, bc3, bc4, bc5, bc7};
constexpr std::array qualities = {EncodeQuality::fast, EncodeQuality::normal, EncodeQuality::best};

Image round_trip(const Image& image, PixelFormat format, EncodeQuality quality = EncodeQuality::normal) {
    return decode_surface(format, encode_surface(image, format, {.quality = quality}), image.width, image.height);
}

double round_trip_psnr(const Image& image, PixelFormat format, EncodeQuality quality) {
    return encoded_psnr(image, round_trip(image, format, quality), format);
}

// An image one block wide, so that each block's 64 bytes are consecutive.
template <class Texel>
Image block_column(std::uint32_t blocks, Texel texel) {
    Image image = make_image(4, 4 * blocks, 4);
    for (std::size_t i = 0; i < image.samples.size(); ++i) {
        image.samples[i] =
            static_cast<std::uint8_t>(texel(static_cast<int>(i / 64), static_cast<int>(i / 4 % 16), i % 4));
    }
    return image;
}

int largest_difference(const Image& a, const Image& b, std::size_t channels) {
    int largest = 0;
    for (std::size_t i = 0; i < a.samples.size(); ++i) {
        if (i % 4 < channels) largest = std::max(largest, std::abs(a.samples[i] - b.samples[i]));
    }
    return largest;
}

double stb_psnr(const Image& column, PixelFormat format) {
    Bytes blocks(surface_size(format, 4, column.height));
    for (std::size_t block = 0; block < column.height / 4; ++block) {
        const std::uint8_t* rgba = &column.samples[64 * block];
        std::uint8_t* encoded = &blocks[block * format_info(format).block_bytes];
        std::array<std::uint8_t, 32> red_green{};
        for (std::size_t i = 0; i < 32; ++i) red_green[i] = rgba[i / 2 * 4 + i % 2];
        if (format == bc5) {
            stb_compress_bc5_block(encoded, red_green.data());
        } else {
            stb_compress_dxt_block(encoded, rgba, format == bc3 ? 1 : 0, STB_DXT_HIGHQUAL);
        }
    }
    return encoded_psnr(column, decode_surface(format, blocks, 4, column.height), format);
}

TEST(BlockEncoders, EverySimdTargetGivesTheBytesOfTheScalarPath) {
    const auto targets = blocks::simd_targets();
    ASSERT_EQ(targets.front().name, "scalar");
    if (targets.size() == 1) GTEST_SKIP() << "this CPU runs no vector target";
    const Image noise = {.width = 9, .height = 10, .samples = test::random_bytes(360, 3)};
    for (const Image& image : {patchwork_image(37, 22, false, 1), patchwork_image(45, 27, true, 2), noise}) {
        for (const PixelFormat format : bc_formats) {
            for (const EncodeQuality quality : qualities) {
                const Bytes scalar = blocks::encode_bc_surface(image, format, quality, targets.front());
                for (const blocks::SimdTarget& target : targets.subspan(1)) {
                    EXPECT_EQ(blocks::encode_bc_surface(image, format, quality, target), scalar)
                        << target.name << ' ' << format_info(format).name << ' ' << static_cast<int>(quality);
                }
            }
        }
    }
}

TEST(BlockEncoders, ABlockDoesNotDependOnItsPlaceOrItsTask) {
    const Image whole = patchwork_image(4, 4 * 1100, true, 4);
    const std::size_t skipped = 1003;
    const Image tail = {
        .width = 4, .height = 4 * 97, .samples = {whole.samples.begin() + 64 * skipped, whole.samples.end()}};
    for (const PixelFormat format : bc_formats) {
        const Bytes all = encode_surface(whole, format);
        const Bytes part = encode_surface(tail, format);
        EXPECT_TRUE(std::equal(part.rbegin(), part.rend(), all.rbegin())) << format_info(format).name;
    }
}

TEST(BlockEncoders, BeatStbDxtAndImproveWithQuality) {
    const Image image = patchwork_image(4, 4 * 200, true, 5);
    for (const PixelFormat format : {bc1, bc3, bc5, bc7}) {
        const double fast = round_trip_psnr(image, format, EncodeQuality::fast);
        const double normal = round_trip_psnr(image, format, EncodeQuality::normal);
        EXPECT_GT(normal, format == bc7 ? stb_psnr(image, bc3) + 3 : stb_psnr(image, format))
            << format_info(format).name;
        EXPECT_GT(normal, fast) << format_info(format).name;
        EXPECT_GT(round_trip_psnr(image, format, EncodeQuality::best), normal) << format_info(format).name;
    }
}

TEST(BlockEncoders, FlatColorsAreExactOrWithinOneForBc1) {
    const Image image = block_column(256, [](int block, int, std::size_t c) { return block * (2 * c + 1) + 85 * c; });
    for (const EncodeQuality quality : qualities) {
        EXPECT_EQ(largest_difference(image, round_trip(image, bc7, quality), 4), 0);
        EXPECT_EQ(largest_difference(image, round_trip(image, bc5, quality), 2), 0);
        EXPECT_LE(largest_difference(image, round_trip(image, bc1, quality), 3), 1);
        EXPECT_LE(largest_difference(image, round_trip(image, bc3, quality), 4), 1);
    }
}

TEST(BlockEncoders, BlackAndWhitePatternsAreExact) {
    const Bytes bits = test::random_bytes(16 * 24, 6);
    const Image image = block_column(
        24, [&](int block, int texel, std::size_t c) { return c == 3 || bits[16 * block + texel] < 128 ? 255 : 0; });
    for (const PixelFormat format : bc_formats) {
        for (const EncodeQuality quality : qualities) {
            EXPECT_EQ(round_trip_psnr(image, format, quality), lossless_psnr) << format_info(format).name;
        }
    }
}

TEST(BlockEncoders, Bc4KeepsBothLimitsBesideAMiddleValue) {
    const Image image =
        block_column(1, [](int, int texel, std::size_t) { return std::array{0, 100, 105, 255}[texel % 4]; });
    EXPECT_EQ(round_trip_psnr(image, bc4, EncodeQuality::fast), lossless_psnr);
}

TEST(BlockEncoders, OpaqueAndInvisibleBlocksStaySo) {
    Image image = patchwork_image(4, 4 * 96, false, 7);
    for (std::size_t i = 3; i < image.samples.size(); i += 4) image.samples[i] = i / 64 % 2 == 0 ? 255 : 0;
    for (const PixelFormat format : {bc1_cutout, bc3, bc7}) {
        for (const EncodeQuality quality : qualities) {
            const Image decoded = round_trip(image, format, quality);
            for (std::size_t i = 3; i < image.samples.size(); i += 4)
                ASSERT_EQ(decoded.samples[i], image.samples[i]) << i;
        }
    }
}

TEST(BlockEncoders, CutOutFollowsTheAlphaTestAndOpaqueBc1HasNoHoles) {
    const Image image = patchwork_image(24, 24, true, 8);
    for (const EncodeQuality quality : qualities) {
        const Image cut = round_trip(image, bc1_cutout, quality);
        // Direct3D reads all BC1 as cut-out.
        const Image solid = decode_surface(bc1_cutout, encode_surface(image, bc1, {.quality = quality}), 24, 24);
        for (std::size_t i = 3; i < image.samples.size(); i += 4) {
            ASSERT_EQ(cut.samples[i], image.samples[i] < 128 ? 0 : 255);
            ASSERT_EQ(solid.samples[i], 255);
        }
    }
}

TEST(BlockEncoders, HiddenColorsDoNotDisturbACutOut) {
    const Image image = block_column(1, [](int, int texel, std::size_t c) {
        if (texel % 3 == 0) return c == 0 ? 255 : 0;
        return c == 3 ? 255 : c == 1 ? texel % 2 * 255 : 0;
    });
    EXPECT_EQ(round_trip_psnr(image, bc1_cutout, EncodeQuality::fast), lossless_psnr);
}

TEST(BlockEncoders, Bc7FindsItsWayBackToBlocksOfEveryMode) {
    Bytes blocks = test::random_bytes(16 * 128, 9);
    for (std::size_t i = 0; i < 128; ++i) blocks[16 * i] = static_cast<std::uint8_t>((blocks[16 * i] | 1) << (i % 8));
    const Image image = decode_surface(bc7, blocks, 4, 4 * 128);
    const Bytes encoded = encode_surface(image, bc7, {.quality = EncodeQuality::best});
    std::set<int> modes;
    for (std::size_t i = 0; i < 128; ++i) modes.insert(std::countr_zero(encoded[16 * i]));
    EXPECT_EQ(modes.size(), 8U);
    EXPECT_GT(psnr(image, decode_surface(bc7, encoded, 4, 4 * 128), 4), 45);
}

TEST(BlockEncoders, EveryFormatTakesAnySize) {
    for (const PixelFormat format : {rgba8, bc1, bc1_cutout, bc3, bc4, bc5, bc7, astc4x4, astc8x5}) {
        for (const auto& [width, height] : {std::pair{1U, 1U}, {2U, 1U}, {1U, 13U}, {3U, 5U}, {35U, 2U}}) {
            Image image = make_image(width, height, 4);
            for (std::size_t i = 0; i < image.samples.size(); ++i) {
                image.samples[i] =
                    static_cast<std::uint8_t>(i % 4 == 3 ? 255 : 40 + i / 4 % width * 5 + i / 4 / width * 9);
            }
            EXPECT_EQ(encode_surface(image, format).size(), surface_size(format, width, height));
            EXPECT_GT(round_trip_psnr(image, format, EncodeQuality::normal), 35)
                << format_info(format).name << ' ' << width << 'x' << height;
        }
    }
}

TEST(BlockEncoders, AstcStripsJoinUp) {
    Image image = make_image(1030, 26, 4);
    for (std::size_t i = 0; i < image.samples.size(); ++i)
        image.samples[i] = static_cast<std::uint8_t>(i / 4 / 1030 / 6 * 50);
    EXPECT_EQ(round_trip_psnr(image, astc6x6, EncodeQuality::fast), lossless_psnr);
}

TEST(Psnr, CountsTheChannelsThatAFormatKeeps) {
    const auto pixel = [](Bytes rgba) { return Image{.width = 1, .height = 1, .samples = std::move(rgba)}; };
    const auto decibels = [](double mean_squared_error) { return 10 * std::log10(255 * 255 / mean_squared_error); };
    const Image decoded = pixel({11, 22, 33, 204});
    EXPECT_NEAR(encoded_psnr(pixel({10, 20, 30, 200}), decoded, bc4), decibels(1), 1e-9);
    EXPECT_NEAR(encoded_psnr(pixel({10, 20, 30, 200}), decoded, bc5), decibels(5.0 / 2), 1e-9);
    EXPECT_NEAR(encoded_psnr(pixel({10, 20, 30, 200}), decoded, bc1), decibels(14.0 / 3), 1e-9);
    EXPECT_NEAR(encoded_psnr(pixel({10, 20, 30, 200}), decoded, bc7), decibels(30.0 / 4), 1e-9);
    EXPECT_NEAR(encoded_psnr(pixel({10, 20, 30, 255}), pixel({11, 22, 33, 255}), bc7), decibels(14.0 / 3), 1e-9);
    EXPECT_EQ(encoded_psnr(pixel({10, 20, 30, 127}), decoded, bc1_cutout), lossless_psnr);
    EXPECT_EQ(psnr(decoded, decoded, 4), lossless_psnr);
}

}  // namespace
}  // namespace kiln
