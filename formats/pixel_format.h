#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace kiln {

// Packs store these numbers, so new formats go at the end.
enum class PixelFormat : std::uint8_t {
    rgba8,
    bc1,
    bc1_cutout,
    bc3,
    bc4,
    bc5,
    bc7,
    astc4x4,
    astc5x4,
    astc5x5,
    astc6x5,
    astc6x6,
    astc8x5,
    astc8x6,
    astc8x8,
    astc10x5,
    astc10x6,
    astc10x8,
    astc10x10,
    astc12x10,
    astc12x12,
};

struct PixelFormatInfo {
    PixelFormat format;
    std::string_view name;
    std::uint32_t block_width;
    std::uint32_t block_height;
    std::uint32_t block_bytes;
};

// In the order of PixelFormat.
inline constexpr auto pixel_formats = std::to_array<PixelFormatInfo>({
    {PixelFormat::rgba8, "rgba8", 1, 1, 4},
    {PixelFormat::bc1, "bc1", 4, 4, 8},
    {PixelFormat::bc1_cutout, "bc1a", 4, 4, 8},
    {PixelFormat::bc3, "bc3", 4, 4, 16},
    {PixelFormat::bc4, "bc4", 4, 4, 8},
    {PixelFormat::bc5, "bc5", 4, 4, 16},
    {PixelFormat::bc7, "bc7", 4, 4, 16},
    {PixelFormat::astc4x4, "astc4x4", 4, 4, 16},
    {PixelFormat::astc5x4, "astc5x4", 5, 4, 16},
    {PixelFormat::astc5x5, "astc5x5", 5, 5, 16},
    {PixelFormat::astc6x5, "astc6x5", 6, 5, 16},
    {PixelFormat::astc6x6, "astc6x6", 6, 6, 16},
    {PixelFormat::astc8x5, "astc8x5", 8, 5, 16},
    {PixelFormat::astc8x6, "astc8x6", 8, 6, 16},
    {PixelFormat::astc8x8, "astc8x8", 8, 8, 16},
    {PixelFormat::astc10x5, "astc10x5", 10, 5, 16},
    {PixelFormat::astc10x6, "astc10x6", 10, 6, 16},
    {PixelFormat::astc10x8, "astc10x8", 10, 8, 16},
    {PixelFormat::astc10x10, "astc10x10", 10, 10, 16},
    {PixelFormat::astc12x10, "astc12x10", 12, 10, 16},
    {PixelFormat::astc12x12, "astc12x12", 12, 12, 16},
});

constexpr const PixelFormatInfo& format_info(PixelFormat format) {
    return pixel_formats[static_cast<std::size_t>(format)];
}

// The bytes of one two-dimensional image, rounded up to whole blocks.
constexpr std::size_t surface_size(PixelFormat format, std::uint32_t width, std::uint32_t height) {
    const PixelFormatInfo& info = format_info(format);
    const std::size_t columns = (std::size_t{width} + info.block_width - 1) / info.block_width;
    const std::size_t rows = (std::size_t{height} + info.block_height - 1) / info.block_height;
    return columns * rows * info.block_bytes;
}

constexpr std::uint32_t mip_extent(std::uint32_t extent, std::size_t level) {
    return level < 32 && (extent >> level) > 1 ? extent >> level : 1;
}

}  // namespace kiln
