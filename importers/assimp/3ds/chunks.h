#pragma once

#include <string>

#include "formats/base/byte_reader.h"
#include "formats/scene/vectors.h"

namespace kiln::three_ds {

enum class ChunkId : std::uint16_t {
    color_floats = 0x0010,
    color_bytes = 0x0011,
    main = 0x4D4D,
    project = 0xC23D,
    editor = 0x3D3D,

    object = 0x4000,
    mesh = 0x4100,
    vertices = 0x4110,
    faces = 0x4120,
    face_material = 0x4130,
    uvs = 0x4140,
    smoothing = 0x4150,
    mesh_matrix = 0x4160,
    light = 0x4600,
    spot = 0x4610,
    light_off = 0x4620,
    attenuates = 0x4625,
    outer_range = 0x465A,
    multiplier = 0x465B,
    camera = 0x4700,

    material = 0xAFFF,
    material_name = 0xA000,
    second_map = 0xA33A,
    shininess_map = 0xA33C,
    glow_map = 0xA33D,
    last_mask = 0xA34C,

    keyframer = 0xB000,
    object_node = 0xB002,
    camera_node = 0xB003,
    camera_target_node = 0xB004,
    light_node = 0xB005,
    spot_target_node = 0xB006,
    spot_node = 0xB007,
    segment = 0xB008,
    node_header = 0xB010,
    instance_name = 0xB011,
    pivot = 0xB013,
    position_track = 0xB020,
    rotation_track = 0xB021,
    scale_track = 0xB022,
    fov_track = 0xB023,
    roll_track = 0xB024,
    color_track = 0xB025,
    morph_track = 0xB026,
    hotspot_track = 0xB027,
    falloff_track = 0xB028,
    hide_track = 0xB029,
    node_id = 0xB030,
};

inline constexpr std::uint32_t chunk_header_size = 6;

struct Chunk {
    ChunkId id;
    Location location;
    ByteReader body;
};

// Throws an Error if the chunk does not fit in what is left of its parent.
Chunk next_chunk(ByteReader& parent);
// Some writers pad a chunk with a few bytes after its last child.
inline bool has_chunk(const ByteReader& parent) {
    return parent.remaining() >= chunk_header_size;
}

std::string read_name(ByteReader& in);
// These refuse NaN and infinity.
float read_number(ByteReader& in);
Vec3 read_vector(ByteReader& in);

}  // namespace kiln::three_ds
