// Loads a .vbo file into OpenGL 3 or OpenGL ES 2. It needs nothing from kiln, and trusts the file.
#pragma once

#include <epoxy/gl.h>

#include <cstdint>
#include <fstream>
#include <iterator>
#include <span>
#include <stdexcept>
#include <string>

struct Vbo {
    struct Attribute {
        std::uint32_t location, components, type, stride, offset, octahedral;
        float scale[4], bias[4];
    };
    struct Draw {
        std::uint32_t mode, index_count, index_type, index_offset, restart_index;
        std::uint32_t first_attribute, attribute_count, first_part, part_count, influences;
        std::uint32_t material, color_texture, normal_texture, two_sided, alpha_mode;
        float color[4];
    };
    struct Part {
        std::uint32_t name, parent;
        float pivot[3], matrix[16];
    };

    std::string file;
    GLuint buffers[2] = {};

    // Leaves the vertex and index buffers bound.
    explicit Vbo(const char* path) {
        std::ifstream stream(path, std::ios::binary);
        file.assign(std::istreambuf_iterator<char>(stream), {});
        if (file.size() < 48 || !file.starts_with(std::string("KVBO\1\0\0\0", 8)))
            throw std::runtime_error("not a .vbo");
        glGenBuffers(2, buffers);
        for (const int i : {0, 1}) {
            const GLenum target = i == 0 ? GL_ARRAY_BUFFER : GL_ELEMENT_ARRAY_BUFFER;
            glBindBuffer(target, buffers[i]);
            glBufferData(target, std::ssize(block<char>(3 + i)), block<char>(3 + i).data(), GL_STATIC_DRAW);
        }
    }

    template <class Record>
    std::span<const Record> block(std::size_t number) const {
        const auto* offset_and_size = reinterpret_cast<const std::uint32_t*>(file.data() + 8 + 8 * number);
        return {reinterpret_cast<const Record*>(file.data() + offset_and_size[0]), offset_and_size[1]};
    }
    auto attributes(const Draw& draw) const {
        return block<Attribute>(0).subspan(draw.first_attribute, draw.attribute_count);
    }
    auto draws() const { return block<Draw>(1); }
    auto parts(const Draw& draw) const { return block<Part>(2).subspan(draw.first_part, draw.part_count); }
    const char* text(std::uint32_t offset) const { return file.data() + offset; }
};
