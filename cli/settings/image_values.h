#pragma once

#include <string_view>

#include "cookers/image/texture_options.h"

// How the values of image settings are spelled. The parsers throw as Setting::set does.
namespace kiln {

void parse_resize(std::string_view text, ImageSize& size);
std::string print_resize(const ImageSize& size);

std::optional<PixelRectangle> parse_crop(std::string_view text);
std::string print_crop(const std::optional<PixelRectangle>& crop);

std::array<std::uint32_t, 2> parse_sheet(std::string_view text);
std::string print_sheet(const std::array<std::uint32_t, 2>& sheet);

std::string parse_swizzle(std::string_view text);

std::array<PackedChannel, 4> parse_packed_channels(std::string_view text);
std::string print_packed_channels(const std::array<PackedChannel, 4>& channels);

std::optional<std::array<std::uint8_t, 3>> parse_color_key(std::string_view text);
std::string print_color_key(const std::optional<std::array<std::uint8_t, 3>>& key);

}  // namespace kiln
