#include "formats/pack/model_view.h"

#include <cmath>
#include <cstring>

namespace kiln::pack {
namespace {

template <class Number>
Number load(const std::uint8_t* stored) {
    Number number{};
    std::memcpy(&number, stored, sizeof(number));
    return number;
}

float load_component(ComponentType type, const std::uint8_t* stored) {
    switch (type) {
        case ComponentType::i8: return load<std::int8_t>(stored);
        case ComponentType::u8: return load<std::uint8_t>(stored);
        case ComponentType::i16: return load<std::int16_t>(stored);
        case ComponentType::u16: return load<std::uint16_t>(stored);
        default: return load<float>(stored);
    }
}

}  // namespace

const VertexAttribute* MeshView::find(Semantic semantic) const {
    for (const VertexAttribute& attribute : attributes) {
        if (attribute.semantic == semantic) return &attribute;
    }
    return nullptr;
}

std::uint32_t MeshView::index(std::size_t position) const {
    const std::uint8_t* stored = indices.data() + position * info.index_size;
    return info.index_size == 2 ? load<std::uint16_t>(stored) : load<std::uint32_t>(stored);
}

Float4 ModelView::read(const VertexAttribute& attribute, std::uint32_t vertex) const {
    const std::uint8_t* stored =
        vertex_streams[attribute.stream].data() + std::size_t{vertex} * attribute.stride + attribute.offset;
    Float4 value{0, 0, 0, 1};
    for (std::size_t i = 0; i < attribute.components; ++i, stored += component_size(attribute.type)) {
        value[i] = load_component(attribute.type, stored) * attribute.scale[i] + attribute.bias[i];
    }
    if (attribute.encoding == Encoding::direct) return value;
    const Float3 unit = decode_octahedral(value[0], value[1]);
    return {unit[0], unit[1], unit[2], value[2] < 0 ? -1.0F : 1.0F};
}

Float3 decode_octahedral(float x, float y) {
    const float z = 1 - std::abs(x) - std::abs(y);
    if (z < 0) {
        x += x >= 0 ? z : -z;
        y += y >= 0 ? z : -z;
    }
    const float length = std::sqrt(x * x + y * y + z * z);
    return {x / length, y / length, z / length};
}

std::vector<std::uint32_t> triangle_list(const MeshView& mesh, const Draw& draw) {
    std::vector<std::uint32_t> list;
    const std::size_t end = std::size_t{draw.indices.first} + draw.indices.count;
    std::size_t strip_start = draw.indices.first;
    for (std::size_t at = draw.indices.first; at < end; ++at) {
        const std::uint32_t c = mesh.index(at);
        if (mesh.info.topology == Topology::list) {
            list.push_back(c);
        } else if (mesh.info.topology == Topology::strip_restart && c == mesh.restart_index()) {
            strip_start = at + 1;
        } else if (at >= strip_start + 2) {
            const std::size_t odd = (at - strip_start) % 2;
            const std::uint32_t a = mesh.index(at - 2 + odd);
            const std::uint32_t b = mesh.index(at - 1 - odd);
            if (a != b && b != c && a != c) list.insert(list.end(), {a, b, c});
        }
    }
    return list;
}

}  // namespace kiln::pack
