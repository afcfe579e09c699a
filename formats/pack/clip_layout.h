#pragma once

#include "formats/pack/model_layout.h"

// A model's animation clips. Clips share whatever ranges and key data are equal.
namespace kiln::pack {

// Lasts (frame_count - 1) / frame_rate seconds.
inline constexpr ChunkKind clips_chunk{four_cc("CLIP")};
struct Clip {
    Range name;
    Range alias;  // shared by clips that are variants of one action; may be empty
    std::uint32_t frame_count = 1;
    float frame_rate = 30;
    std::uint32_t loop_start = 0;  // the frame to which a loop returns
    std::uint8_t loops = 1;
    std::uint8_t closes_loop = 0;  // if 1, a loop spends one more frame blending from the last frame to loop_start
    std::uint16_t reserved = 0;
    Range times;      // key times
    Range nodes;      // a node list: those that it drives. What they have no track for keeps its value at rest
    Range tracks;     // sorted by code, and so by kind and then target
    Range events;     // sorted by frame
    Box bounds;       // covers the visible surfaces throughout the clip
    float error = 0;  // model units: the most that storing the clip moves a vertex
};
static_assert(sizeof(Clip) == 92);

// Floats: seconds, never falling within a clip. A time that appears twice is a jump.
inline constexpr ChunkKind key_times_chunk{four_cc("KTIM")};
// 32-bit indices of nodes, rising within each list.
inline constexpr ChunkKind node_lists_chunk{four_cc("NLST")};

enum class TrackKind : std::uint8_t {
    translation,
    rotation,  // p stands for the node's rotation at rest times the quaternion (2p, 1 - p.p) / (1 + p.p)
    scale,
    frames,  // x is a frame of vertex animation
};

// The data of a constant track is three floats. That of any other is a KeysHeader and then the keys.
inline constexpr ChunkKind tracks_chunk{four_cc("TRAK")};
struct Track {
    std::uint32_t code = 0;
    std::uint32_t data = 0;  // a byte offset in the key data, with no alignment

    constexpr TrackKind kind() const { return static_cast<TrackKind>(code >> 30); }
    // A node, or for frames a Mesh::frame_track.
    constexpr std::uint32_t target() const { return (code & 0x3FFFFFFF) >> 1; }
    constexpr bool is_constant() const { return (code & 1) != 0; }
};
static_assert(sizeof(Track) == 8);

constexpr std::uint32_t track_code(TrackKind kind, std::uint32_t target, bool is_constant) {
    return static_cast<std::uint32_t>(kind) << 30 | target << 1 | (is_constant ? 1U : 0U);
}

// Keys are packed from the lowest bit up, with no padding. A key is an index into the clip's times, rising from key to
// key, then three unsigned integers: value = origin + integer * step. The index has the bits that the clip's last one
// needs, or none if the track has a key at every time.
//
// Between keys vectors are linear and rotations take the shorter arc. Outside them the nearest key holds.
struct KeysHeader {
    Float3 origin{};
    float step = 0;
    std::uint32_t key_count = 1;
    std::array<std::uint8_t, 3> bits{};  // of each integer
    std::uint8_t reserved = 0;
};
static_assert(sizeof(KeysHeader) == 24);
inline constexpr std::uint32_t most_key_bits = 24;

inline constexpr ChunkKind key_data_chunk{four_cc("KEYS")};
// The key data ends in this many spare bytes, so that any integer can be fetched with one 64-bit load.
inline constexpr std::size_t key_data_padding = 8;

inline constexpr ChunkKind events_chunk{four_cc("EVNT")};
struct Event {
    std::uint32_t frame = 0;  // from 0
    Range name;
    Range arguments;
};
static_assert(sizeof(Event) == 20);
// Ranges of text, which events take ranges of.
inline constexpr ChunkKind event_arguments_chunk{four_cc("EARG")};

// Part of a skeleton that a game animates on its own: a Doom 3 channel.
inline constexpr ChunkKind node_sets_chunk{four_cc("NSET")};
struct NodeSet {
    Range name;
    Range nodes;  // a node list
};
static_assert(sizeof(NodeSet) == 16);

}  // namespace kiln::pack
