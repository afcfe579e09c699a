#pragma once

#include "formats/pack/clip_layout.h"
#include "formats/pack/reader.h"

namespace kiln::pack {

// A model's animation tables, with every index and range checked. player/runtime plays them.
struct ClipTables {
    std::span<const Clip> clips;
    std::span<const Track> tracks;
    std::span<const float> key_times;
    std::span<const std::uint8_t> key_data;
    std::span<const std::uint32_t> node_lists;
    std::span<const Event> events;
    std::span<const Range> event_arguments;
    std::span<const NodeSet> node_sets;
};

ClipTables open_clips(const AssetReader& reader);

// The bits of the index that starts each key, in a clip with `time_count` key times.
std::uint32_t time_index_bits(std::size_t key_count, std::size_t time_count);

// Unpacks the keys of one track.
class TrackView {
public:
    TrackView(const ClipTables& tables, const Clip& clip, const Track& track);

    // A constant has one key, of no bits.
    const KeysHeader& header() const { return header_; }
    std::uint32_t size() const { return header_.key_count; }
    // The key's place among the clip's times.
    std::uint32_t time_index(std::uint32_t key) const;
    // How many keys have a time_index below `index`.
    std::uint32_t keys_before(std::uint32_t index) const;
    Float3 value(std::uint32_t key) const;

private:
    std::uint32_t integer(std::uint64_t bit, std::uint32_t width) const;

    const std::uint8_t* keys_;
    KeysHeader header_;
    std::uint32_t time_count_;
    std::uint32_t time_bits_;
    std::uint64_t key_bits_;
};

}  // namespace kiln::pack
