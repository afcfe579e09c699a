#include "formats/pack/io/compression.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "formats/pack/model_layout.h"
#include "formats/pack/reader.h"

namespace kiln::pack {
namespace {

// A chunk for each codec, in their order: noise, text, vertices, a triangle list and a strip; then the mesh table.
AssetData asset_for_every_codec() {
    std::mt19937 random(1);
    Bytes noise(300);
    for (std::uint8_t& byte : noise) byte = static_cast<std::uint8_t>(random());
    std::vector<std::uint32_t> ramp(3000);
    std::iota(ramp.begin(), ramp.end(), 0);
    std::vector<std::uint16_t> list;
    for (std::uint16_t i = 0; i < 1000; ++i) list.insert(list.end(), {i, std::uint16_t(i + 1), std::uint16_t(i + 2)});
    std::vector<std::uint32_t> strip = ramp;
    for (std::size_t i = 50; i < strip.size(); i += 50) strip[i] = 0xFFFFFFFF;

    AssetBuilder builder(AssetType::model);
    builder.table(strings_chunk, noise);
    builder.table(strings_chunk, Bytes(5000, 'k'), 1);
    builder.table(vertex_chunk, ramp);
    builder.table(index_chunk, list);
    builder.table(index_chunk, strip, 1);
    builder.table(meshes_chunk, std::vector<Mesh>{{}, {.index_size = 4, .topology = Topology::strip_restart}});
    return builder.finish();
}

ChunkEntry entry_for(const ChunkData& chunk) {
    return {.codec = chunk.codec, .stride = chunk.stride, .stored_size = chunk.stored.size(), .size = chunk.size};
}

Bytes starting_at_lowest_corner(Bytes list) {
    const std::span indices(reinterpret_cast<std::uint16_t*>(list.data()), list.size() / 2);
    for (auto at = indices.begin(); at != indices.end(); at += 3) std::rotate(at, std::min_element(at, at + 3), at + 3);
    return list;
}

TEST(Compression, EachCodecShrinksItsDataAndGivesItBack) {
    const AssetData raw = asset_for_every_codec();
    AssetData asset = raw;
    compress_chunks(asset);
    EXPECT_EQ(asset.chunks[0].codec, Codec::raw);
    for (std::size_t i = 1; i <= 4; ++i) {
        const ChunkData& chunk = asset.chunks[i];
        ASSERT_EQ(chunk.codec, static_cast<Codec>(i));
        EXPECT_LT(chunk.stored.size() * 5, chunk.size);
        Bytes back = decompress_chunk(entry_for(chunk), chunk.stored.bytes());
        if (chunk.codec == Codec::triangles_zstd) back = starting_at_lowest_corner(back);
        EXPECT_TRUE(std::ranges::equal(back, raw.chunks[i].stored.bytes())) << i;
    }
}

TEST(Compression, DamageIsRefusedOrKeepsTheSize) {
    AssetData asset = asset_for_every_codec();
    compress_chunks(asset);
    for (const ChunkData& chunk : std::span(asset.chunks).subspan(1, 4)) {
        const ChunkEntry entry = entry_for(chunk);
        const ByteSpan stored = chunk.stored.bytes();
        for (std::size_t at = 0; at < stored.size(); ++at) {
            EXPECT_THROW(decompress_chunk(entry, stored.first(at)), FormatError);
            Bytes flipped(stored.begin(), stored.end());
            flipped[at] ^= 0x24;
            try {
                EXPECT_EQ(decompress_chunk(entry, flipped).size(), entry.size);
            } catch (const FormatError& error) {
                EXPECT_NE(std::string_view(error.what()).find("damaged"), std::string_view::npos);
            }
        }
        for (const std::uint64_t size :
             {std::uint64_t{0}, entry.size + 1, std::uint64_t{12} << 24, ~std::uint64_t{0}}) {
            ChunkEntry lying = entry;
            lying.size = size;
            EXPECT_THROW(decompress_chunk(lying, stored), FormatError);
        }
        ChunkEntry unknown = entry;
        unknown.codec = Codec{200};
        EXPECT_THROW(decompress_chunk(unknown, stored), FormatError);
    }
}

}  // namespace
}  // namespace kiln::pack
