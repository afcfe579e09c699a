#include "importers/image/read_image.h"

#include <gtest/gtest.h>
#include <stb/stb_image_write.h>

#include <random>

#include "formats/image/containers/dds.h"
#include "formats/image/containers/ktx2.h"
#include "formats/image/convert.h"
#include "formats/image/write_image.h"
#include "tests/support/importing.h"

namespace kiln {
namespace {

using namespace std::string_literals;

Image noise_image(std::uint32_t width, std::uint32_t height, std::uint32_t channels, SampleType type) {
    std::mt19937 random(width + channels);
    Image image = make_image(width, height, channels, type == SampleType::f32 ? SampleType::u16 : type);
    for (std::uint8_t& byte : image.samples) byte = static_cast<std::uint8_t>(random());
    return convert_samples(image, type);
}

Image decoded(ByteSpan bytes) {
    Diagnostics diagnostics;
    return read_image(bytes, "image", diagnostics).image;
}

std::string refusal(ByteSpan bytes) {
    return test::error_of([&] { decoded(bytes); }).code;
}

Bytes written_by_stb(std::string_view format, int width) {
    Bytes file;
    const auto append = [](void* context, void* data, int size) {
        std::copy_n(static_cast<std::uint8_t*>(data), size, std::back_inserter(*static_cast<Bytes*>(context)));
    };
    const Image image = noise_image(width, 7, 3, format == "hdr" ? SampleType::f32 : SampleType::u8);
    if (format == "bmp") stbi_write_bmp_to_func(append, &file, width, 7, 3, image.samples.data());
    if (format == "jpeg") stbi_write_jpg_to_func(append, &file, width, 7, 3, image.samples.data(), 80);
    if (format == "hdr") {
        stbi_write_hdr_to_func(append, &file, width, 7, 3, reinterpret_cast<const float*>(image.samples.data()));
    }
    return file;
}

// Two pixels, (1, 3, 5) and (2, 4, 6).
Bytes small_psd(bool packed) {
    const std::string file = "8BPS\0\1\0\0\0\0\0\0\0\3\0\0\0\1\0\0\0\2\0\10\0\3"s + std::string(12, '\0') +
                             (packed ? "\0\1\0\3\0\3\0\3\1\1\2\1\3\4\1\5\6"s : "\0\0\1\2\3\4\5\6"s);
    return {file.begin(), file.end()};
}

// A cut may lose only what follows the pixels; otherwise it must be a located error.
void expect_no_cut_is_misread(ByteSpan file, const std::string& name) {
    const Image whole = to_rgba8(decoded(file));
    std::size_t refused = 0;
    for (std::size_t size = 0; size < file.size(); ++size) {
        const Bytes cut(file.begin(), file.begin() + static_cast<std::ptrdiff_t>(size));
        try {
            ASSERT_EQ(to_rgba8(decoded(cut)).samples, whole.samples) << name << " cut to " << size;
        } catch (const Error& error) {
            ++refused;
            ASSERT_TRUE(error.diagnostic().location.offset) << name << " cut to " << size << ": " << error.what();
        }
    }
    EXPECT_GT(refused, 18U) << name;
}

TEST(ReadImage, NoCutOfACaseIsMisread) {
    for (const char* name : {"tga-top-down", "tga-run-across-rows", "tga-id-field", "tga-16-bit-alpha",
                             "sgi-16-bit-runs", "sgi-shared-rows", "sgi-grey-alpha", "tiff-orientation",
                             "tiff-associated-alpha", "tiff-16-bit-grey", "image-wrong-extension"}) {
        for (const auto& [path, contents] : test::case_files(name)) expect_no_cut_is_misread(bytes_of(contents), path);
    }
}

TEST(ReadImage, NoCutOfAnyOtherFormatIsMisread) {
    for (const char* format : {"bmp", "jpeg", "hdr"}) {
        for (const int width : {5, 13}) expect_no_cut_is_misread(written_by_stb(format, width), format);
    }
    for (const bool packed : {false, true}) {
        EXPECT_EQ(decoded(small_psd(packed)).samples, (Bytes{1, 3, 5, 2, 4, 6}));
        expect_no_cut_is_misread(small_psd(packed), "psd");
    }
    const std::string gif = "GIF89a\1\0\1\0\200\0\0\1\2\3\4\5\6!\376\2hi\0,\0\0\0\0\1\0\1\0\0\2\2L\1\0;"s;
    EXPECT_EQ(decoded(bytes_of(gif)).samples, (Bytes{4, 5, 6}));
    expect_no_cut_is_misread(bytes_of(gif), "gif");
    expect_no_cut_is_misread(write_tiff(noise_image(5, 3, 4, SampleType::f32)), "tiff");
    const Texture texture{.width = 3, .height = 2, .levels = {noise_image(3, 2, 4, SampleType::u8).samples}};
    expect_no_cut_is_misread(write_dds(texture), "dds");
    expect_no_cut_is_misread(write_ktx2(texture), "ktx2");
}

TEST(ReadImage, ChangedBytesGiveAnImageOrAnError) {
    std::mt19937 random(5);
    for (const char* name : {"tga-run-across-rows", "tga-id-field", "sgi-shared-rows", "tiff-straight-alpha"}) {
        for (const auto& [path, contents] : test::case_files(name)) {
            for (int trial = 0; trial < 150; ++trial) {
                std::string changed = contents;
                changed[random() % changed.size()] = static_cast<char>(random() % 64);
                try {
                    const Image image = decoded(bytes_of(changed));
                    ASSERT_EQ(image.samples.size(), row_size(image) * image.height) << path;
                } catch (const Error& error) {
                    ASSERT_EQ(error.diagnostic().location.file, "image") << error.what();
                }
            }
        }
    }
}

TEST(ReadImage, WritersKeepEveryChannelCountAndDepth) {
    for (std::uint32_t channels = 1; channels <= 4; ++channels) {
        for (const SampleType type : {SampleType::u8, SampleType::u16, SampleType::f32}) {
            const Image image = noise_image(19, 11, channels, type);
            EXPECT_EQ(decoded(write_tiff(image)).samples, image.samples);
            EXPECT_EQ(decoded(write_png(image)).samples,
                      convert_samples(image, std::min(type, SampleType::u16)).samples);
            EXPECT_EQ(decoded(write_tga(image)).samples, convert_samples(image, SampleType::u8).samples);
        }
    }
}

TEST(ReadImage, AWhollyClearTgaOfOursStaysClear) {
    EXPECT_EQ(decoded(write_tga(make_image(2, 1, 4))).samples, Bytes(8));
}

TEST(ReadImage, PremultipliedTgaIsDivided) {
    Bytes file = write_tga({1, 1, 4, SampleType::u8, {50, 25, 0, 51}});
    file[18 + 4 + 494] = 4;
    EXPECT_EQ(decoded(file).samples, (Bytes{250, 125, 0, 51}));
}

TEST(ReadImage, BadSizesAndDamageAreRefusedByName) {
    Bytes tga = write_tga(noise_image(4, 4, 3, SampleType::u8));
    tga[12] = 0;
    EXPECT_EQ(refusal(tga), "empty-image");
    std::fill_n(&tga[12], 4, 255);
    EXPECT_EQ(refusal(tga), "past-limit");
    Bytes png = write_png(noise_image(4, 4, 3, SampleType::u8));
    png[60] ^= 1;
    EXPECT_EQ(refusal(png), "bad-image");
    EXPECT_EQ(refusal(bytes_of("these words are not an image"s)), "unknown-image");
    EXPECT_EQ(test::error_of([] { write_tga(make_image(65536, 1, 1)); }).code, "image-too-large");
}

}  // namespace
}  // namespace kiln
