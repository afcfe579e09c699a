#pragma once

#include <array>
#include <cstdint>

#include "cookers/image/blocks/bc7_methods.h"

// Every BC format stores colors as points on a line between two endpoints. These describe one format's line, and how
// hard to search for it.
namespace kiln::blocks {

enum class Blend : std::uint8_t {
    even_rounded_down,  // BC1 to BC5
    sixty_fourths,      // BC7
};

// Between a channel's 8-bit value and its stored code, which leaves out any parity bit.
struct EndpointScale {
    int bits = 0;  // with the parity bit
    float to_code = 0;
    float last_code = 0;
    float to_value = 0;
};

// For each 8-bit value, the endpoints whose first blend of four is closest to it: from | to << 8.
using SolidPairs = std::array<std::int32_t, 256>;

// Bit (from | to << 1) is set for each pair of parity bits that the endpoints may have.
inline constexpr unsigned no_parity = 0b0001;
inline constexpr unsigned equal_parity = 0b1001;
inline constexpr unsigned any_parity = 0b1111;
inline constexpr unsigned odd_parity = 0b1000;

struct LineFormat {
    int steps = 0;  // one less than the size of the palette
    Blend blend = Blend::even_rounded_down;
    unsigned parity_pairs = no_parity;
    std::array<EndpointScale, 4> scales{};
    std::array<const SolidPairs*, 4> solid_pairs{};  // null unless the format is the one to try for flat colors

    bool has_parity() const { return parity_pairs != no_parity; }
};

struct Bc7Lines {
    LineFormat color;
    LineFormat alpha;  // for modes 4 and 5
};

struct LineFormats {
    LineFormat bc1_four_colors;
    LineFormat bc1_three_colors;
    LineFormat bc4_eight_values;
    LineFormat bc4_six_values;
    PerMethod<Bc7Lines> bc7;
};

const LineFormats& line_formats();

struct LineEffort {
    int starts = 1;            // how many of start_insets to try
    int rounds = 1;            // of least squares, for each start
    int nudges = 0;            // passes over the neighboring endpoints
    bool both_orders = false;  // round either endpoint first
};

// How far inside the outermost texels the endpoints begin, in palette steps.
struct Inset {
    float from;
    float to;
};

inline constexpr auto start_insets = std::to_array<Inset>({
    {0.1F, 0.1F},
    {0.45F, -0.2F},
    {-0.2F, 0.45F},
    {0.5F, 0.5F},
    {-0.35F, -0.35F},
    {0.1F, -0.9F},
    {-0.9F, 0.1F},
    {0.8F, 0.1F},
    {0.1F, 0.8F},
    {-1.0F, -1.0F},
    {0.5F, -0.7F},
    {-0.7F, 0.5F},
    {0.0F, -0.4F},
    {-0.4F, 0.0F},
    {0.0F, -2.0F},
    {-2.0F, 0.0F},
});

}  // namespace kiln::blocks
