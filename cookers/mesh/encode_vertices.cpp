#include "cookers/mesh/encode_vertices.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "formats/base/parallel.h"
#include "formats/pack/model_view.h"

namespace kiln::meshing {
namespace {

constexpr std::size_t vertices_per_task = 16384;

template <class Integer>
Integer nearest_step(float value, float scale, float bias) {
    constexpr double lowest = std::numeric_limits<Integer>::lowest();
    constexpr double highest = std::numeric_limits<Integer>::max();
    // Counting from the lowest value lets the cast round down, which is much quicker than calling round().
    const double above_lowest = std::clamp((double{value} - bias) / scale, lowest, highest) + (0.5 - lowest);
    return static_cast<Integer>(static_cast<int>(above_lowest) + static_cast<int>(lowest));
}

// Returns what a reader will decode.
template <class Number>
Vec4 store_as(const pack::VertexAttribute& attribute, Vec4 value, std::uint8_t* out) {
    for (std::uint8_t i = 0; i < attribute.components; ++i, out += sizeof(Number)) {
        Number stored{};
        if constexpr (std::is_integral_v<Number>) {
            stored = nearest_step<Number>(value[i], attribute.scale[i], attribute.bias[i]);
            value[i] = static_cast<float>(stored) * attribute.scale[i] + attribute.bias[i];
        } else {
            stored = value[i];
        }
        std::memcpy(out, &stored, sizeof(stored));
    }
    return value;
}

Vec4 store(const pack::VertexAttribute& attribute, Vec4 value, std::uint8_t* out) {
    switch (attribute.type) {
        case pack::ComponentType::i8: return store_as<std::int8_t>(attribute, value, out);
        case pack::ComponentType::u8: return store_as<std::uint8_t>(attribute, value, out);
        case pack::ComponentType::i16: return store_as<std::int16_t>(attribute, value, out);
        case pack::ComponentType::u16: return store_as<std::uint16_t>(attribute, value, out);
        default: return store_as<float>(attribute, value, out);
    }
}

Vec2 fold_octahedral(Vec3 unit) {
    const Vec2 flat = Vec2(unit) / (std::abs(unit.x) + std::abs(unit.y) + std::abs(unit.z));
    if (unit.z >= 0) return flat;
    return {std::copysign(1 - std::abs(flat.y), flat.x), std::copysign(1 - std::abs(flat.x), flat.y)};
}

Vec3 unfold_octahedral(Vec2 folded) {
    const pack::Float3 unit = pack::decode_octahedral(folded.x, folded.y);
    return {unit[0], unit[1], unit[2]};
}

// The fourth component is a tangent's sign. Returns the direction that a reader will decode.
Vec3 store_direction(const pack::VertexAttribute& attribute, Vec4 direction, std::uint8_t* out) {
    if (attribute.encoding == pack::Encoding::direct) return glm::normalize(Vec3(store(attribute, direction, out)));
    return unfold_octahedral(store(attribute, Vec4(fold_octahedral(direction), direction.w, 0), out));
}

void keep_largest(double& largest_squared, Vec3 exact, Vec3 decoded) {
    const glm::dvec3 difference = glm::dvec3(exact) - glm::dvec3(decoded);
    largest_squared = std::max(largest_squared, glm::dot(difference, difference));
}

template <class Value>
Value value_or(const std::vector<Value>& values, std::uint32_t wedge, Value absent) {
    return values.empty() ? absent : values[wedge];
}

// Writes one attribute of a range of vertices.
class AttributeWriter {
public:
    AttributeWriter(const Batch& batch, const Palettes& palettes, const pack::VertexAttribute& attribute,
                    SquaredErrors& errors)
        : batch_(batch), surface_(batch.surface), palettes_(palettes), attribute_(attribute), errors_(errors) {}

    void write(VertexKey key, std::uint8_t* out) {
        const std::uint32_t wedge = key.wedge;
        switch (attribute_.semantic) {
            using enum pack::Semantic;
            case position: return write_measured(surface_.position(wedge), errors_.position, out);
            case uv0: return write_measured(Vec3(value_or(surface_.uv0, wedge, Vec2(0)), 0), errors_.uv, out);
            case uv1: return write_measured(Vec3(value_or(surface_.uv1, wedge, Vec2(0)), 0), errors_.uv, out);
            case normal:
                keep_largest(errors_.normal, surface_.normals[wedge],
                             store_direction(attribute_, Vec4(surface_.normals[wedge], 1), out));
                break;
            case tangent: store_direction(attribute_, surface_.tangents[wedge], out); break;
            case color: store(attribute_, value_or(surface_.colors, wedge, Vec4(1)), out); break;
            case joints0: store(attribute_, places(key, 0), out); break;
            case joints1: store(attribute_, places(key, 4), out); break;
            case weights0: store(attribute_, weights(wedge, 0), out); break;
            default: store(attribute_, weights(wedge, 4), out); break;
        }
    }

private:
    void write_measured(Vec3 value, double& error, std::uint8_t* out) const {
        keep_largest(error, value, store(attribute_, Vec4(value, 0), out));
    }

    // Of four influences from `first` on, or zero past the last.
    template <class Read>
    Vec4 four_influences(std::uint32_t wedge, std::size_t first, Read read) const {
        Influence part;
        const std::span<const Influence> influences = batch_.influences(wedge, part);
        Vec4 values(0);
        for (std::size_t i = first; i < std::min(first + 4, influences.size()); ++i) {
            values[static_cast<int>(i - first)] = read(influences[i]);
        }
        return values;
    }

    Vec4 places(VertexKey key, std::size_t first) const {
        if (!batch_.blends) return Vec4(0);
        const std::vector<std::uint32_t>& palette = palettes_.bindings[key.palette];
        return four_influences(key.wedge, first, [&](Influence influence) {
            return static_cast<float>(std::ranges::lower_bound(palette, influence.joint) - palette.begin());
        });
    }

    Vec4 weights(std::uint32_t wedge, std::size_t first) const {
        return four_influences(wedge, first, [](Influence influence) { return influence.weight; });
    }

    const Batch& batch_;
    const Surface& surface_;
    const Palettes& palettes_;
    const pack::VertexAttribute& attribute_;
    SquaredErrors& errors_;
};

pack::FrameVertex encode_frame_vertex(Vec3 position, Vec3 normal, const VertexFormat& format, SquaredErrors& errors) {
    constexpr float normal_step = 1.0F / 127;
    pack::FrameVertex vertex;
    Vec3 decoded(0);
    for (std::uint8_t i = 0; i < 3; ++i) {
        vertex.position[i] = nearest_step<std::uint16_t>(position[i], format.frame_scale[i], format.frame_bias[i]);
        decoded[i] = static_cast<float>(vertex.position[i]) * format.frame_scale[i] + format.frame_bias[i];
    }
    keep_largest(errors.position, position, decoded);
    const Vec2 folded = fold_octahedral(normal);
    for (std::uint8_t i = 0; i < 2; ++i) vertex.normal[i] = nearest_step<std::int8_t>(folded[i], normal_step, 0);
    keep_largest(errors.normal, normal, unfold_octahedral(Vec2(vertex.normal[0], vertex.normal[1]) * normal_step));
    return vertex;
}

}  // namespace

EncodedVertices encode_vertices(const Batch& batch, const Palettes& palettes, const VertexFormat& format,
                                std::span<const VertexKey> vertices) {
    const Surface& surface = batch.surface;
    EncodedVertices encoded;
    for (const std::uint32_t stride : format.strides) encoded.streams.emplace_back(stride * vertices.size());
    encoded.frames.resize(surface.frames.size() * vertices.size());
    std::vector<SquaredErrors> task_errors(vertices.size() / vertices_per_task + 1);
    parallel_for(vertices.size(), vertices_per_task, [&](std::size_t begin, std::size_t end) {
        SquaredErrors errors;
        for (const pack::VertexAttribute& attribute : format.attributes) {
            AttributeWriter writer(batch, palettes, attribute, errors);
            std::uint8_t* first = encoded.streams[attribute.stream].data() + attribute.offset;
            for (std::size_t i = begin; i < end; ++i) writer.write(vertices[i], first + i * attribute.stride);
        }
        for (std::size_t frame = 0; frame < surface.frames.size(); ++frame) {
            const VertexFrame& shape = surface.frames[frame];
            for (std::size_t i = begin; i < end; ++i) {
                const std::uint32_t wedge = vertices[i].wedge;
                encoded.frames[frame * vertices.size() + i] = encode_frame_vertex(
                    shape.points[surface.wedge_points[wedge]], shape.normals[wedge], format, errors);
            }
        }
        task_errors[begin / vertices_per_task] = errors;
    });
    for (const SquaredErrors& errors : task_errors) encoded.errors.add(errors);
    return encoded;
}

}  // namespace kiln::meshing
