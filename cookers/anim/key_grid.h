#pragma once

#include "formats/base/bytes.h"
#include "formats/pack/clip_layout.h"

// Rounding a track's values, and packing them as formats/pack/clip_layout.h describes.
namespace kiln::anim {

using GridPoint = std::array<std::uint32_t, 3>;

struct KeyGrid {
    pack::Float3 origin{};
    float step = 0;
    std::array<std::uint8_t, 3> bits{};

    GridPoint round(const pack::Float3& value) const;
    pack::Float3 value(const GridPoint& point) const;
};

// The fewest bits that leave each component within half of `largest_step`, or the most that the format has, and then
// the finest step that those bits allow.
KeyGrid fit_grid(std::span<const pack::Float3> values, double largest_step);

struct EncodedTrack {
    pack::TrackKind kind{};
    bool is_constant = false;
    Bytes data;
    std::uint32_t target = 0;

    std::uint32_t code() const { return pack::track_code(kind, target, is_constant); }
};

EncodedTrack constant_track(pack::TrackKind kind, const pack::Float3& value);

// For a track of two or more keys.
class KeyPacker {
public:
    KeyPacker(pack::TrackKind kind, const KeyGrid& grid, std::size_t key_count, std::size_t time_count);

    void add(std::uint32_t time_index, const GridPoint& point);
    EncodedTrack finish();

private:
    void put(std::uint32_t integer, std::uint32_t width);

    EncodedTrack result_;
    std::array<std::uint8_t, 3> bits_;
    std::uint32_t time_bits_;
    std::uint64_t pending_ = 0;
    std::uint32_t pending_bits_ = 0;
};

}  // namespace kiln::anim
