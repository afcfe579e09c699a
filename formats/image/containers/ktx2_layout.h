#pragma once

#include "formats/image/containers/stored_layout.h"

// The stored form of KTX2: the header, an entry for each level, the data format descriptor, keys and values, then the
// levels, smallest first.
namespace kiln::ktx2 {

struct Header {
    std::array<std::uint8_t, 12> identifier = {0xab, 'K', 'T', 'X', ' ', '2', '0', 0xbb, '\r', '\n', 0x1a, '\n'};
    std::uint32_t format = 0;  // a VkFormat
    std::uint32_t type_size = 1;
    std::uint32_t width = 0;
    std::uint32_t height = 0;  // 0 for a 1D texture
    std::uint32_t depth = 0;
    std::uint32_t layers = 0;  // 0 unless it is an array
    std::uint32_t faces = 1;
    std::uint32_t level_count = 0;  // 0 asks the loader to make mips from the one level stored
    std::uint32_t supercompression = 0;
    std::uint32_t descriptor_offset = 0;
    std::uint32_t descriptor_size = 0;
    std::uint32_t keys_offset = 0;
    std::uint32_t keys_size = 0;
    std::uint64_t global_data_offset = 0;
    std::uint64_t global_data_size = 0;
};
static_assert(sizeof(Header) == 80);

struct LevelEntry {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t inflated_size = 0;
};

inline constexpr std::uint32_t scheme_none = 0;
inline constexpr std::uint32_t scheme_zstd = 2;
inline constexpr std::uint32_t scheme_zlib = 3;

// The writer takes the first row for a format.
inline constexpr auto vulkan_formats = std::to_array<FormatCode>({
    {37, 43, native_layout(PixelFormat::rgba8)},
    {131, 132, native_layout(PixelFormat::bc1)},
    {133, 134, native_layout(PixelFormat::bc1_cutout)},
    {135, 136, bc2_layout},
    {137, 138, native_layout(PixelFormat::bc3)},
    {139, 0, native_layout(PixelFormat::bc4)},
    {141, 0, native_layout(PixelFormat::bc5)},
    {145, 146, native_layout(PixelFormat::bc7)},
    {157, 158, native_layout(PixelFormat::astc4x4)},
    {159, 160, native_layout(PixelFormat::astc5x4)},
    {161, 162, native_layout(PixelFormat::astc5x5)},
    {163, 164, native_layout(PixelFormat::astc6x5)},
    {165, 166, native_layout(PixelFormat::astc6x6)},
    {167, 168, native_layout(PixelFormat::astc8x5)},
    {169, 170, native_layout(PixelFormat::astc8x6)},
    {171, 172, native_layout(PixelFormat::astc8x8)},
    {173, 174, native_layout(PixelFormat::astc10x5)},
    {175, 176, native_layout(PixelFormat::astc10x6)},
    {177, 178, native_layout(PixelFormat::astc10x8)},
    {179, 180, native_layout(PixelFormat::astc10x10)},
    {181, 182, native_layout(PixelFormat::astc12x10)},
    {183, 184, native_layout(PixelFormat::astc12x12)},
    {4, 0, rgb565_layout},
    {9, 15, grey8_layout},
    {16, 22, rg8_layout},
    {23, 29, masked_layout(3, {0xff, 0xff00, 0xff0000, 0})},
    {30, 36, masked_layout(3, {0xff0000, 0xff00, 0xff, 0})},
    {44, 50, bgra8_layout},
    {51, 57, native_layout(PixelFormat::rgba8)},
});

}  // namespace kiln::ktx2
