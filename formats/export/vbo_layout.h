#pragma once

#include <array>
#include <cstdint>

// A .vbo file: a Header, its three tables, its names, and then the vertex and index bytes. All is little-endian.
// A name is the offset in the file of UTF-8 text that ends in NUL. docs/export.md shows how to draw one.
namespace kiln::vbo {

inline constexpr std::array<char, 4> magic = {'K', 'V', 'B', 'O'};
inline constexpr std::uint32_t version = 1;

// A table's `size` counts records, and a buffer's counts bytes. Offsets count from the start of the file.
struct Block {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
};

struct Header {
    std::array<char, 4> magic{};
    std::uint32_t version = 0;
    Block attributes;
    Block draws;
    Block parts;
    Block vertices;  // for GL_ARRAY_BUFFER
    Block indices;   // for GL_ELEMENT_ARRAY_BUFFER
};
static_assert(sizeof(Header) == 48);

// The arguments of glVertexAttribPointer, with `normalized` false. The value is what GL reads times scale, plus bias.
struct Attribute {
    std::uint32_t location = 0;  // pack::Semantic: 0 position, 1 normal, 2 tangent, 3 and 4 UVs, 5 colour, 6 part, ...
    std::uint32_t components = 0;
    std::uint32_t gl_type = 0;
    std::uint32_t stride = 0;
    std::uint32_t offset = 0;
    std::uint32_t octahedral = 0;  // 1 for a unit vector folded into x and y
    std::array<float, 4> scale{};
    std::array<float, 4> bias{};
};
static_assert(sizeof(Attribute) == 56);

struct Draw {
    // The arguments of glDrawElements.
    std::uint32_t gl_mode = 0;
    std::uint32_t index_count = 0;
    std::uint32_t gl_index_type = 0;
    std::uint32_t index_offset = 0;
    std::uint32_t restart_index = 0;  // 0 if primitive restart is not needed

    std::uint32_t first_attribute = 0;
    std::uint32_t attribute_count = 0;
    std::uint32_t first_part = 0;
    std::uint32_t part_count = 0;
    // 0: draw once for each of those parts. 1 or more: draw once, and each vertex names that many of them.
    std::uint32_t influences = 0;

    std::uint32_t material = 0;  // names; a texture's is that of a PNG beside this file, or empty
    std::uint32_t color_texture = 0;
    std::uint32_t normal_texture = 0;
    std::uint32_t two_sided = 0;
    std::uint32_t alpha_mode = 0;  // 0 opaque, 1 cut out at a half, 2 blended
    std::array<float, 4> color{};  // linear
};
static_assert(sizeof(Draw) == 76);

// A moving part, an instance or a joint. One that several draws use may be listed for each.
struct Part {
    std::uint32_t name = 0;
    std::uint32_t parent = 0;        // its parent's name, or an empty one
    std::array<float, 3> pivot{};    // in model space
    std::array<float, 16> matrix{};  // column-major, from its vertices to model space, at rest
};
static_assert(sizeof(Part) == 84);

}  // namespace kiln::vbo
