#pragma once

#include <array>
#include <string>
#include <vector>

#include "formats/scene/vectors.h"
#include "importers/obj/statements.h"

namespace kiln::obj {

// A corner's three indices, in the order written.
enum Channel : std::uint8_t { point_channel, uv_channel, normal_channel, channel_count };

// Stands for an index that is 0, too large, or counts back past the start.
inline constexpr std::uint32_t bad_index = no_index - 1;

// A statement that is not geometry, and how many faces came before it.
struct Directive {
    Statement statement;
    std::size_t face = 0;
};

// How often something happened, and where first.
struct Tally {
    std::size_t count = 0;
    std::size_t offset = 0;

    void add(std::size_t at, std::size_t times = 1) {
        if (count == 0) offset = at;
        count += times;
    }
};

// What a run of whole statements holds, parsed with no knowledge of what came before.
struct Chunk {
    std::vector<Vec3> points;
    std::vector<Vec4> colors;  // as far as the last point that has one; negative where a value is absent
    std::vector<Vec2> uvs;     // already with v = 0 at the top
    std::vector<Vec3> normals;
    // For each corner: from 0, or no_index. A channel stops at the last corner that uses it.
    std::array<std::vector<std::uint32_t>, channel_count> indices;
    // The corners whose index was negative. Theirs counts from this chunk's first value, and may wrap below 0.
    std::array<std::vector<std::uint32_t>, channel_count> relative;
    std::vector<std::uint32_t> face_ends;
    std::vector<std::uint32_t> face_offsets;  // from the chunk's start
    std::vector<Directive> directives;

    Tally short_faces;
    Tally not_finite;
    std::string fault;  // if not empty, parsing stopped at `fault_offset`
    std::size_t fault_offset = 0;
};

// Parses text[begin, end) into `chunk`, reusing its memory.
void parse_chunk(std::string_view text, std::size_t begin, std::size_t end, Chunk& chunk);

}  // namespace kiln::obj
