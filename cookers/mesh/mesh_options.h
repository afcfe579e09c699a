#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace kiln {

enum class NormalSource : std::uint8_t { keep, rebuild };
// Automatic: for meshes that have a material with a normal or height map.
enum class TangentUse : std::uint8_t { automatic, always, never };
enum class MeshTopology : std::uint8_t { list, strip };
enum class StripJoin : std::uint8_t { restart, degenerate };
// Automatic: 16 bits where they fit. Asking for 16 splits the meshes in which they do not.
enum class IndexWidth : std::uint8_t { automatic, bits16, bits32 };
enum class VertexNumbers : std::uint8_t { quantized, floats };
enum class VertexStreams : std::uint8_t { interleaved, positions_apart };

// One entry of a vertex layout that the user chose.
struct VertexField {
    enum class Kind : std::uint8_t { position, normal, tangent, uv0, uv1, color, joints, weights };
    enum class Form : std::uint8_t {
        usual,
        floats,
        xyz,  // a quantised normal or tangent as a plain vector, not folded onto an octahedron
    };
    Kind kind = Kind::position;
    Form form = Form::usual;

    bool operator==(const VertexField&) const = default;
};

inline constexpr std::uint32_t most_influences = 8;
inline constexpr std::uint32_t largest_palette = 256;  // a place in one is stored in a byte

struct MeshOptions {
    NormalSource normals = NormalSource::keep;
    std::optional<double> crease_degrees;  // giving one also asks for normals to be rebuilt
    TangentUse tangents = TangentUse::automatic;

    MeshTopology topology = MeshTopology::list;
    StripJoin strip_join = StripJoin::restart;
    IndexWidth index_width = IndexWidth::automatic;

    // Exactly these, in this order, followed by joints and weights if they are needed. Empty: what each mesh has.
    std::vector<VertexField> fields;
    VertexNumbers numbers = VertexNumbers::quantized;
    VertexStreams streams = VertexStreams::interleaved;
    // From 4 up; more than 16 means floats. 0 means 16, or floats for a mesh that 16 would visibly harm.
    std::uint32_t position_bits = 0;  // across the longest side
    std::uint32_t uv_bits = 0;        // across one repeat of the texture
    std::uint32_t normal_bits = 12;   // also for tangents; never 0

    std::uint32_t max_influences = 4;
    std::uint32_t palette_size = 64;
    bool part_palette = false;  // the vertices of rigid parts name their part, so that parts share draws

    bool gles2 = false;  // narrows the rest to what OpenGL ES 2 can draw
};

}  // namespace kiln
