#include "importers/assimp/3ds/chunks.h"

#include <cmath>

#include "importers/common/text_file.h"

namespace kiln::three_ds {

Chunk next_chunk(ByteReader& parent) {
    const Location location = parent.here();
    const std::uint16_t id = parent.u16();
    const std::uint32_t size = parent.u32();
    if (size < chunk_header_size) {
        fail(location, "bad-chunk", "chunk {:04X} has a length of {}, less than its header; the file is damaged", id,
             size);
    }
    if (size - chunk_header_size > parent.remaining()) {
        fail(location, "cut-short",
             "chunk {:04X} has a length of {} but {} bytes are left; the file is cut short or damaged", id, size,
             parent.remaining() + chunk_header_size);
    }
    return {ChunkId{id}, location, parent.part(size - chunk_header_size)};
}

std::string read_name(ByteReader& in) {
    return to_utf8(in.nul_terminated());
}

float read_number(ByteReader& in) {
    const float number = in.f32();
    if (!std::isfinite(number)) {
        fail(in.location(in.position() - sizeof number), "bad-number", "expected a number but found {}", number);
    }
    return number;
}

Vec3 read_vector(ByteReader& in) {
    return {read_number(in), read_number(in), read_number(in)};
}

}  // namespace kiln::three_ds
