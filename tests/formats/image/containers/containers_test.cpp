#include <gmock/gmock.h>

#include <cstring>

#include "formats/base/byte_writer.h"
#include "formats/image/blocks/astc_codec.h"
#include "formats/image/blocks/decode.h"
#include "formats/image/containers/dds.h"
#include "formats/image/containers/ktx2.h"
#include "tests/support/block_images.h"

namespace kiln {
namespace {

using enum PixelFormat;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Texture with_random_levels(Texture texture, std::uint32_t level_count) {
    for (std::uint32_t level = 0; level < level_count; ++level) {
        const std::size_t size =
            surface_size(texture.format, mip_extent(texture.width, level), mip_extent(texture.height, level));
        texture.levels.push_back(test::random_bytes(size * texture.layers * texture.faces, level));
    }
    return texture;
}

Texture read_container(ByteSpan file) {
    Diagnostics diagnostics;
    return is_ktx2(file) ? read_ktx2(file, "t.ktx2", diagnostics) : read_dds(file, "t.dds", diagnostics);
}

// Empty if the file reads.
std::string refusal(ByteSpan file) {
    try {
        read_container(file);
        return "";
    } catch (const Error& error) {
        EXPECT_TRUE(error.diagnostic().location.offset.has_value()) << error.what();
        return error.what();
    }
}

Bytes patched(Bytes file, std::initializer_list<std::pair<std::size_t, std::uint32_t>> words) {
    for (const auto& [offset, word] : words) std::memcpy(&file[offset], &word, 4);
    return file;
}

std::uint32_t word_at(const Bytes& file, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, &file[offset], 4);
    return word;
}

struct OldDds {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::uint32_t flags = 4;
    std::string_view code = {"\0\0\0\0", 4};
    std::uint32_t bits = 0;
    std::array<std::uint32_t, 4> masks{};
};

Bytes old_dds(const OldDds& header, const Bytes& data) {
    ByteWriter writer;
    writer.text("DDS ");
    for (const std::uint32_t word : {124U, 0x1007U, header.height, header.width}) writer.u32(word);
    writer.zeros(56);
    writer.u32(32);
    writer.u32(header.flags);
    writer.text(header.code);
    writer.u32(header.bits);
    writer.record(header.masks);
    writer.zeros(20);
    writer.bytes(data);
    return writer.take();
}

// One level, with no descriptor and at most one key.
Bytes plain_ktx2(std::uint32_t format, std::uint32_t width, std::uint32_t height, const Bytes& data,
                 const std::string& key = "", const std::string& value = "") {
    const auto entry_size = static_cast<std::uint32_t>(key.size() + value.size() + 2);
    ByteWriter writer;
    writer.text("\xabKTX 20\xbb\r\n\x1a\n");
    for (const std::uint32_t word : {format, 1U, width, height, 0U, 0U, 1U, 1U, 0U, 0U, 0U, 104U, 4 + entry_size})
        writer.u32(word);
    writer.zeros(16);
    for (const std::uint64_t word : {std::size_t{160}, data.size(), data.size()}) writer.u64(word);
    writer.u32(entry_size);
    writer.text(key + '\0' + value);
    writer.zeros(160 - writer.size());
    writer.bytes(data);
    return writer.take();
}

Bytes top_level(ByteSpan file) {
    return decode_surface(read_container(file), 0).samples;
}

void expect_same_texture(const Texture& read, const Texture& written) {
    EXPECT_EQ(std::tie(read.format, read.srgb, read.width, read.height, read.layers, read.faces),
              std::tie(written.format, written.srgb, written.width, written.height, written.layers, written.faces));
    EXPECT_EQ(read.levels, written.levels);
}

TEST(TextureContainers, KeepEveryFormatAndShape) {
    for (const PixelFormatInfo& info : pixel_formats) {
        SCOPED_TRACE(info.name);
        const bool srgb = info.format != bc4 && info.format != bc5;
        for (const Texture& shape : {Texture{info.format, false, 13, 6, 1, 1}, Texture{info.format, srgb, 8, 8, 1, 6},
                                     Texture{info.format, srgb, 1, 9, 3, 1}, Texture{info.format, false, 9, 9, 2, 6}}) {
            const Texture texture = with_random_levels(shape, 4);
            expect_same_texture(read_container(write_ktx2(texture)), texture);
            expect_same_texture(read_container(write_ktx2(texture, {.zstd = true})), texture);
            if (is_astc(info.format)) continue;
            expect_same_texture(read_container(write_dds(texture, {.always_dx10 = true})), texture);
            EXPECT_EQ(read_container(write_dds(texture)).levels, texture.levels);
        }
    }
}

TEST(TextureContainers, RefuseAFileCutShortAtAnyByte) {
    const Texture texture = with_random_levels({bc7, true, 5, 5, 2, 1}, 3);
    for (const Bytes& file : {write_dds(texture), write_dds(with_random_levels({rgba8, false, 3, 2}, 2)),
                              write_ktx2(texture), write_ktx2(texture, {.zstd = true})}) {
        for (std::size_t size = 0; size < file.size(); ++size)
            EXPECT_NE(refusal(ByteSpan(file).first(size)), "") << size;
    }
}

TEST(TextureContainers, ADamagedHeaderGivesAnErrorOrAWholeTexture) {
    const Texture texture = with_random_levels({bc3, false, 8, 8, 1, 6}, 2);
    for (const Bytes& file :
         {write_dds(texture), write_dds(texture, {.always_dx10 = true}), write_ktx2(texture, {.zstd = true}),
          write_dds(with_random_levels({rgba8, false, 3, 2}, 2))}) {
        for (std::size_t offset = 0; offset + 4 <= std::min<std::size_t>(file.size(), 220); offset += 4) {
            for (const std::uint32_t word : {0U, 1U, 7U, 0x10000U, 0xffffffffU}) {
                const Bytes damaged = patched(file, {{offset, word}});
                if (!refusal(damaged).empty()) continue;
                const Texture read = read_container(damaged);
                EXPECT_EQ(read.levels.at(0).size(),
                          surface_size(read.format, read.width, read.height) * read.layers * read.faces);
            }
        }
    }
}

TEST(Dds, StoresAllLevelsOfAFaceTogether) {
    Texture cube = {bc4, false, 4, 4, 1, 6, {Bytes(48), Bytes(48)}};
    for (std::uint8_t face = 0; face < 6; ++face) {
        cube.levels[0][std::size_t{8} * face] = face;
        cube.levels[1][std::size_t{8} * face] = 10 + face;
    }
    const Bytes file = write_dds(cube);
    ASSERT_EQ(file.size(), 128U + 96);
    EXPECT_EQ(as_text(file).substr(84, 4), "ATI1");
    EXPECT_EQ(word_at(file, 108), 0x401008U);
    EXPECT_EQ(word_at(file, 112), 0xfe00U);
    EXPECT_THAT((Bytes{file[128], file[136], file[144], file[152], file[216]}), ElementsAre(0, 10, 1, 11, 15));
}

TEST(Dds, ReadsChannelMasks) {
    const auto pixel = [](std::uint32_t flags, std::uint32_t bits, std::array<std::uint32_t, 4> masks,
                          const Bytes& data) {
        return top_level(old_dds({.flags = flags, .bits = bits, .masks = masks}, data));
    };
    EXPECT_THAT(pixel(0x41, 32, {0xff0000, 0xff00, 0xff, 0xff000000}, {1, 2, 3, 4}), ElementsAre(3, 2, 1, 4));
    EXPECT_THAT(pixel(0x40, 32, {0xff, 0xff00, 0xff0000, 0xff000000}, {1, 2, 3, 4}), ElementsAre(1, 2, 3, 255));
    EXPECT_THAT(pixel(0x40, 24, {0xff0000, 0xff00, 0xff}, {1, 2, 3}), ElementsAre(3, 2, 1, 255));
    EXPECT_THAT(pixel(0x40, 16, {0xf800, 0x7e0, 0x1f}, {0x1f, 0x1c}), ElementsAre(25, 130, 255, 255));
    EXPECT_THAT(pixel(0x41, 16, {0xf00, 0xf0, 0xf, 0xf000}, {0x21, 0x43}), ElementsAre(51, 34, 17, 68));
    EXPECT_THAT(pixel(0x20000, 8, {0xff}, {9}), ElementsAre(9, 9, 9, 255));
    EXPECT_THAT(pixel(0x20001, 16, {0xff, 0, 0, 0xff00}, {9, 7}), ElementsAre(9, 9, 9, 7));
    EXPECT_THAT(pixel(0x2, 8, {0, 0, 0, 0xff}, {9}), ElementsAre(0, 0, 0, 9));
}

TEST(Dds, ReadsRowsWithOrWithoutPadding) {
    const OldDds header = {.height = 2, .flags = 0x40, .bits = 24, .masks = {0xff, 0xff00, 0xff0000}};
    EXPECT_THAT(top_level(old_dds(header, {1, 2, 3, 4, 5, 6})), ElementsAre(1, 2, 3, 255, 4, 5, 6, 255));
    EXPECT_THAT(top_level(old_dds(header, {1, 2, 3, 0, 4, 5, 6, 0})), ElementsAre(1, 2, 3, 255, 4, 5, 6, 255));
}

TEST(Dds, WarnsOfWhatItLoses) {
    Diagnostics diagnostics;
    const Bytes file = old_dds({.flags = 0x20000, .bits = 16, .masks = {0xffff}}, {0x80, 0x80, 0, 0, 0});
    EXPECT_THAT(read_dds(file, "t.dds", diagnostics).levels[0], ElementsAre(128, 128, 128, 255));
    EXPECT_TRUE(diagnostics.has("depth-reduced"));
    EXPECT_EQ(diagnostics.all().size(), 2U);
}

TEST(Dds, ReadsTheOlderBlockCodes) {
    // The first half is alpha 136 both as BC2 and as BC3, and the color is (0, 65, 132).
    const Bytes block = {0x88, 0x88, 0, 0, 0, 0, 0, 0, 0x10, 0x02, 0, 0, 0, 0, 0, 0};
    EXPECT_THAT(top_level(old_dds({.code = "DXT3"}, block)), ElementsAre(0, 65, 132, 136));
    EXPECT_THAT(top_level(old_dds({.code = "DXT5"}, block)), ElementsAre(0, 65, 132, 136));
    EXPECT_THAT(top_level(old_dds({.code = "DXT4"}, block)), ElementsAre(0, 122, 248, 136));
    EXPECT_THAT(top_level(old_dds({.code = "RXGB"}, block)), ElementsAre(136, 65, 132, 255));
    EXPECT_THAT(top_level(old_dds({.code = "ATI2"}, block)), ElementsAre(136, 16, 0, 255));
    EXPECT_EQ(read_container(old_dds({.code = "DXT1"}, {0, 0, 1, 0, 2, 0, 0, 0})).format, bc1);
    EXPECT_EQ(read_container(old_dds({.code = "DXT1"}, {0, 0, 1, 0, 3, 0, 0, 0})).format, bc1_cutout);
}

TEST(Dds, NamesWhatItCannotTake) {
    const Bytes file = write_dds(with_random_levels({bc7, false, 8, 4}, 1));
    EXPECT_THAT(refusal(patched(file, {{128, 95}})), AllOf(HasSubstr("t.dds"), HasSubstr("BC6H")));
    EXPECT_THAT(refusal(patched(file, {{128, 10}})), HasSubstr("DXGI format 10"));
    EXPECT_THAT(refusal(patched(file, {{132, 4}})), HasSubstr("volume"));
    EXPECT_THAT(refusal(patched(file, {{136, 4}})), HasSubstr("square"));
    EXPECT_THAT(refusal(patched(file, {{16, 0}})), HasSubstr("empty"));
    EXPECT_THAT(refusal(patched(file, {{28, 5}})), HasSubstr("at most 4"));
    EXPECT_THAT(refusal(patched(file, {{12, 70000}, {16, 70000}})), HasSubstr("--limit pixels"));
    EXPECT_THAT(refusal(old_dds({.code = "BC5S"}, Bytes(16))), HasSubstr("'BC5S'"));
    EXPECT_THAT(refusal(old_dds({.flags = 0x20, .bits = 8}, Bytes(1))), HasSubstr("palette"));
    EXPECT_THAT(refusal(old_dds({.flags = 0x40, .bits = 8, .masks = {0x5}}, Bytes(1))), HasSubstr("0x5"));
    EXPECT_THAT(refusal(patched(old_dds({.code = "DXT1"}, Bytes(8)), {{112, 0x600}})), HasSubstr("1 of its 6"));
    EXPECT_THROW(write_dds(with_random_levels({astc4x4, false, 4, 4}, 1)), Error);
}

TEST(Ktx2, ReadsEightBitFormats) {
    EXPECT_THAT(top_level(plain_ktx2(9, 1, 0, {7})), ElementsAre(7, 7, 7, 255));
    EXPECT_THAT(top_level(plain_ktx2(16, 1, 1, {7, 8})), ElementsAre(7, 8, 0, 255));
    EXPECT_THAT(top_level(plain_ktx2(23, 1, 2, {1, 2, 3, 4, 5, 6})), ElementsAre(1, 2, 3, 255, 4, 5, 6, 255));
    EXPECT_THAT(top_level(plain_ktx2(50, 1, 1, {1, 2, 3, 4})), ElementsAre(3, 2, 1, 4));
    EXPECT_TRUE(read_container(plain_ktx2(29, 1, 1, {1, 2, 3})).srgb);
}

TEST(Ktx2, ObeysOrientationSwizzleAndPremultiplication) {
    EXPECT_THAT(top_level(plain_ktx2(9, 1, 2, {1, 2}, "KTXorientation", "ru")),
                ElementsAre(2, 2, 2, 255, 1, 1, 1, 255));
    EXPECT_THAT(top_level(plain_ktx2(9, 2, 1, {1, 2}, "KTXorientation", "ld")),
                ElementsAre(2, 2, 2, 255, 1, 1, 1, 255));
    EXPECT_THAT(top_level(plain_ktx2(16, 1, 1, {7, 8}, "KTXswizzle", "rrrg")), ElementsAre(7, 7, 7, 8));
    Bytes file = write_ktx2({rgba8, false, 1, 1, 1, 1, {{10, 20, 51, 51}}});
    file[word_at(file, 48) + 15] = 1;
    EXPECT_THAT(top_level(file), ElementsAre(50, 100, 255, 51));
}

TEST(Ktx2, InflatesZlib) {
    const Bytes one_stored_byte = {0x78, 0x01, 0x01, 0x01, 0x00, 0xfe, 0xff, 7, 0x00, 0x08, 0x00, 0x08};
    EXPECT_THAT(top_level(patched(plain_ktx2(9, 1, 1, one_stored_byte), {{44, 3}, {96, 1}})),
                ElementsAre(7, 7, 7, 255));
}

TEST(Ktx2, NamesWhatItCannotTake) {
    const Bytes file = plain_ktx2(37, 1, 1, Bytes(4));
    EXPECT_THAT(refusal(patched(file, {{12, 0}})), AllOf(HasSubstr("t.ktx2"), HasSubstr("Basis")));
    EXPECT_THAT(refusal(patched(file, {{12, 97}})), HasSubstr("VkFormat 97"));
    EXPECT_THAT(refusal(patched(file, {{4, 0xbb313120}})), HasSubstr("KTX 1"));
    EXPECT_THAT(refusal(patched(file, {{28, 4}})), HasSubstr("volume"));
    EXPECT_THAT(refusal(patched(file, {{20, 2}})), HasSubstr("need 8"));
    EXPECT_THAT(refusal(patched(file, {{44, 2}})), HasSubstr("damaged"));
    EXPECT_THAT(refusal(plain_ktx2(37, 1, 1, Bytes(4), "KTXswizzle", "xyzw")), HasSubstr("'xyzw'"));
}

}  // namespace
}  // namespace kiln
