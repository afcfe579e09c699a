#include "formats/pack/clip_view.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace kiln::pack {
namespace {

std::uint64_t bits_of_key(const Track& track, std::size_t time_count) {
    return time_index_bits(track.key_count, time_count) + track.bits[0] + track.bits[1] + track.bits[2];
}

void check_track(const AssetReader& reader, const ClipTables& tables, const Clip& clip, const Track& track,
                 std::size_t node_count) {
    reader.require(track.kind < TrackKind::count && (track.kind == TrackKind::frames || track.target < node_count) &&
                       std::ranges::max(track.bits) <= most_key_bits && track.key_count >= 1 &&
                       (track.key_count == 1 || track.key_count <= clip.times.count),
                   "an animation track is malformed");
    reader.require(track.data + data_size(track, clip.times.count) + key_data_padding <= tables.key_data.size(),
                   "an animation track's keys are out of range");
    reader.require(all_finite(TrackView(tables, clip, track).value(0)), "an animation track is not finite");
}

void check_clip(const AssetReader& reader, const ClipTables& tables, const Clip& clip, std::size_t node_count) {
    const std::size_t text_size = reader.strings().size();
    reader.require(fits(clip.name, text_size) && fits(clip.alias, text_size) &&
                       fits(clip.times, tables.key_times.size()) && fits(clip.nodes, tables.node_lists.size()) &&
                       fits(clip.tracks, tables.tracks.size()) && fits(clip.events, tables.events.size()),
                   "a clip is out of range");
    reader.require(clip.loop_start < clip.frame_count && clip.frame_rate > 0 &&
                       std::isfinite(clip.frame_rate + static_cast<float>(clip.frame_count - 1) / clip.frame_rate) &&
                       all_finite(clip.bounds.min) && all_finite(clip.bounds.max) && std::isfinite(clip.error),
                   "a clip is malformed");
    const std::span<const Track> tracks = slice(tables.tracks, clip.tracks);
    const std::span<const Event> events = slice(tables.events, clip.events);
    const auto track_order = [](const Track& track) { return std::pair(track.kind, track.target); };
    reader.require(std::ranges::is_sorted(slice(tables.key_times, clip.times)) &&
                       std::ranges::is_sorted(tracks, {}, track_order) &&
                       std::ranges::is_sorted(events, {}, &Event::frame) &&
                       (events.empty() || events.back().frame < clip.frame_count),
                   "a clip's keys, tracks or events are out of order");
    for (const Track& track : tracks) check_track(reader, tables, clip, track, node_count);
}

}  // namespace

ClipTables open_clips(const AssetReader& reader) {
    const ClipTables tables{
        .clips = reader.table<Clip>(clips_chunk),
        .tracks = reader.table<Track>(tracks_chunk),
        .key_times = reader.table<float>(key_times_chunk),
        .key_data = reader.bytes(key_data_chunk),
        .node_lists = reader.table<std::uint32_t>(node_lists_chunk),
        .events = reader.table<Event>(events_chunk),
        .event_arguments = reader.table<Range>(event_arguments_chunk),
        .node_sets = reader.table<NodeSet>(node_sets_chunk),
    };
    const std::size_t node_count = reader.table<Node>(nodes_chunk).size();
    const std::size_t text_size = reader.strings().size();
    reader.require(all_finite(tables.key_times), "a key's time is not finite");
    for (const std::uint32_t node : tables.node_lists) {
        reader.require(node < node_count, "a clip or node set names a node that does not exist");
    }
    for (const Range argument : tables.event_arguments) {
        reader.require(fits(argument, text_size), "an event's argument is out of range");
    }
    for (const Event& event : tables.events) {
        reader.require(fits(event.name, text_size) && fits(event.arguments, tables.event_arguments.size()),
                       "an event is malformed");
    }
    for (const NodeSet& set : tables.node_sets) {
        reader.require(fits(set.name, text_size) && fits(set.nodes, tables.node_lists.size()) &&
                           std::ranges::is_sorted(slice(tables.node_lists, set.nodes)),
                       "a node set is malformed");
    }
    for (const Clip& clip : tables.clips) check_clip(reader, tables, clip, node_count);
    return tables;
}

std::uint32_t time_index_bits(std::size_t key_count, std::size_t time_count) {
    return key_count == 1 || key_count == time_count ? 0 : static_cast<std::uint32_t>(std::bit_width(time_count - 1));
}

std::uint64_t data_size(const Track& track, std::size_t time_count) {
    if (track.key_count == 1) return sizeof(Float3);
    return sizeof(Float4) + (track.key_count * bits_of_key(track, time_count) + 7) / 8;
}

TrackView::TrackView(const ClipTables& tables, const Clip& clip, const Track& track)
    : bits_(track.bits),
      size_(track.key_count),
      time_count_(clip.times.count),
      time_bits_(time_index_bits(track.key_count, clip.times.count)),
      key_bits_(bits_of_key(track, clip.times.count)) {
    const std::uint8_t* data = tables.key_data.data() + track.data;
    std::memcpy(origin_.data(), data, sizeof(origin_));
    if (size_ == 1) return;
    std::memcpy(&step_, data + sizeof(origin_), sizeof(step_));
    keys_ = data + sizeof(Float4);
}

std::uint32_t TrackView::integer(std::uint64_t bit, std::uint32_t width) const {
    std::uint64_t word = 0;
    std::memcpy(&word, keys_ + bit / 8, sizeof(word));
    return static_cast<std::uint32_t>((word >> bit % 8) & ((std::uint64_t{1} << width) - 1));
}

// Opening does not read every key, so a damaged index is held in range here.
std::uint32_t TrackView::time_index(std::uint32_t key) const {
    return time_bits_ == 0 ? key : std::min(integer(key * key_bits_, time_bits_), time_count_ - 1);
}

std::uint32_t TrackView::keys_before(std::uint32_t index) const {
    if (time_bits_ == 0) return std::min(index, size_);
    std::uint32_t low = 0;
    for (std::uint32_t high = size_; low < high;) {
        const std::uint32_t middle = low + (high - low) / 2;
        if (time_index(middle) < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Float3 TrackView::value(std::uint32_t key) const {
    if (size_ == 1) return origin_;
    Float3 value{};
    std::uint64_t bit = key * key_bits_ + time_bits_;
    for (std::size_t axis = 0; axis < 3; bit += bits_[axis++]) {
        value[axis] = origin_[axis] + static_cast<float>(integer(bit, bits_[axis])) * step_;
    }
    return value;
}

}  // namespace kiln::pack
