#include "cli/settings/image_values.h"

#include <charconv>

#include "cli/console/usage_error.h"
#include "cookers/image/channels.h"
#include "formats/base/strings.h"

namespace kiln {
namespace {

constexpr std::string_view channel_letters = "rgba";

template <class Number, class... Base>
std::optional<Number> exact_number(std::string_view text, Base... base) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

// "AxB", both above 0. With `allow_blank`, either may be left out and is then 0.
std::optional<std::array<std::uint32_t, 2>> extent_pair(std::string_view text, bool allow_blank) {
    const std::string lower = to_lower(text);
    const std::vector<std::string_view> parts = split(lower, 'x');
    if (parts.size() != 2 || text.size() == 1) return std::nullopt;
    std::array<std::uint32_t, 2> pair{};
    for (std::size_t i = 0; i < 2; ++i) {
        pair[i] = exact_number<std::uint32_t>(parts[i]).value_or(0);
        if (pair[i] == 0 && !(allow_blank && parts[i].empty())) return std::nullopt;
    }
    return pair;
}

}  // namespace

void parse_resize(std::string_view text, ImageSize& size) {
    const bool relative = text.ends_with('%');
    const double percent = relative ? exact_number<double>(text.substr(0, text.size() - 1)).value_or(0) : 100;
    const auto pair = relative ? std::array<std::uint32_t, 2>{} : extent_pair(text, true);
    if (!pair || !(percent > 0 && percent <= 1e9)) {
        throw UsageError("takes a size above zero, such as 512x256, 512x, x256 or 50%");
    }
    size.width = (*pair)[0];
    size.height = (*pair)[1];
    size.percent = percent;
}

std::string print_resize(const ImageSize& size) {
    if (size.width == 0 && size.height == 0) return size.percent == 100 ? "" : fmt::format("{}%", size.percent);
    const auto side = [](std::uint32_t extent) { return extent == 0 ? "" : std::to_string(extent); };
    return fmt::format("{}x{}", side(size.width), side(size.height));
}

std::optional<PixelRectangle> parse_crop(std::string_view text) {
    std::vector<std::string_view> parts = split(text, '+');
    if (parts.size() == 1) parts.resize(3, "0");
    if (parts.size() == 3) {
        const auto size = extent_pair(parts[0], false);
        const auto x = exact_number<std::uint32_t>(parts[1]);
        const auto y = exact_number<std::uint32_t>(parts[2]);
        if (size && x && y) return PixelRectangle{*x, *y, (*size)[0], (*size)[1]};
    }
    throw UsageError("takes a size above zero and a corner, such as 64x32+16+0");
}

std::string print_crop(const std::optional<PixelRectangle>& crop) {
    return crop ? fmt::format("{}x{}+{}+{}", crop->width, crop->height, crop->x, crop->y) : "";
}

std::array<std::uint32_t, 2> parse_sheet(std::string_view text) {
    if (const auto pair = extent_pair(text, false)) return *pair;
    throw UsageError("takes columns and rows, such as 4x2");
}

std::string print_sheet(const std::array<std::uint32_t, 2>& sheet) {
    return sheet[0] == 0 ? "" : fmt::format("{}x{}", sheet[0], sheet[1]);
}

std::string parse_swizzle(std::string_view text) {
    if (text.size() < 3 || text.size() > 4 || text.find_first_not_of(swizzle_letters) != std::string_view::npos) {
        throw UsageError("takes three or four of r, g, b, a, 0 and 1, such as bgra");
    }
    return fmt::format("{:1<4}", text);
}

std::array<PackedChannel, 4> parse_packed_channels(std::string_view text) {
    std::array<PackedChannel, 4> channels;
    for (std::string_view item : split(text, ',')) {
        const std::size_t target = item.size() > 2 && item[1] == '=' ? channel_letters.find(item[0]) : 4;
        if (target >= 4)
            throw UsageError("takes CHANNEL=FILE or CHANNEL=FILE:CHANNEL, such as g=rough.png,a=mask.png:a");
        item.remove_prefix(2);
        const std::size_t source =
            item.size() > 2 && item[item.size() - 2] == ':' ? channel_letters.find(item.back()) : 4;
        if (source < 4) item.remove_suffix(2);
        channels[target] = {std::string(item), source < 4 ? static_cast<std::uint32_t>(source) : 4};
    }
    return channels;
}

std::string print_packed_channels(const std::array<PackedChannel, 4>& channels) {
    std::vector<std::string> items;
    for (std::size_t i = 0; i < channels.size(); ++i) {
        if (channels[i].path.empty()) continue;
        items.push_back(fmt::format("{}={}", channel_letters[i], channels[i].path));
        if (channels[i].channel < 4) items.back() += fmt::format(":{}", channel_letters[channels[i].channel]);
    }
    return join(items, ",");
}

std::optional<std::array<std::uint8_t, 3>> parse_color_key(std::string_view text) {
    if (text.starts_with('#')) text.remove_prefix(1);
    const auto value = exact_number<std::uint32_t>(text, 16);
    if (!value || text.size() != 6) throw UsageError("takes six hexadecimal digits, such as ff00ff");
    const auto byte = [&](int shift) { return static_cast<std::uint8_t>(*value >> shift); };
    return std::array{byte(16), byte(8), byte(0)};
}

std::string print_color_key(const std::optional<std::array<std::uint8_t, 3>>& key) {
    return key ? fmt::format("{:02x}{:02x}{:02x}", (*key)[0], (*key)[1], (*key)[2]) : "";
}

}  // namespace kiln
