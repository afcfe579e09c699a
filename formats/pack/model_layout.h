#pragma once

#include "formats/pack/layout.h"

// A model's hierarchy and geometry, Y-up and right-handed, with anticlockwise front faces and v = 0 at the top row.
// Every vertex reaches model space through bindings, whether it is rigid, instanced or skinned.
namespace kiln::pack {

using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;
// Three rows of four, acting on (x, y, z, 1).
using Affine = std::array<float, 12>;

struct Box {
    Float3 min{};
    Float3 max{};
};

// One record.
inline constexpr ChunkKind model_info_chunk{four_cc("MINF")};
struct ModelInfo {
    Box bounds;                 // at rest, without hidden surfaces unless there are no others
    float position_error = 0;   // the most that quantising moved a vertex, in model units
    float uv_error = 0;         // the same in texture coordinates
    float normal_error = 0;     // the same in degrees
    float influence_error = 0;  // the most that dropping skin weights moves a vertex over the clips
};
static_assert(sizeof(ModelInfo) == 40);

// Parents come first.
inline constexpr ChunkKind nodes_chunk{four_cc("NODE")};
struct Node {
    Range name;
    std::uint32_t parent = none;
    std::uint32_t triangles = 0;  // of the part that it shows, at level 0; 0 if it shows none
    Affine transform{};           // to the parent's space, at rest; may shear or mirror
    Float3 translation{};         // these three are `transform` less any shear, for clips to replace
    Float4 rotation{};            // x, y, z, w
    Float3 scale{};
    Float3 pivot{};  // in its own space: the point that the part turns about
    Box bounds;      // of its part, in its own space
};
static_assert(sizeof(Node) == 140);

// A binding's matrix is world(node) * inverse_bind. Where it mirrors, front faces turn clockwise.
inline constexpr ChunkKind bindings_chunk{four_cc("BIND")};
struct Binding {
    std::uint32_t node = 0;
    std::uint32_t is_joint = 0;  // 1 for a joint of a skin, 0 for a rigid part or an instance
    Affine inverse_bind{};
};
static_assert(sizeof(Binding) == 56);

// 32-bit indices of bindings, which draws take ranges of.
inline constexpr ChunkKind palettes_chunk{four_cc("PALT")};

// Levels of detail of the whole model, finest first. Every mesh has this many.
inline constexpr ChunkKind levels_chunk{four_cc("LEVL")};
struct Level {
    std::uint32_t triangles = 0;  // each instance counted
    float error = 0;              // model units; never smaller than at a finer level
    float distance = 0;           // from the viewer to the bounds' centre, at which this level is fully reached
};
static_assert(sizeof(Level) == 12);

enum class Semantic : std::uint8_t {
    position,
    normal,
    tangent,  // the bitangent, cross(normal, tangent) * sign, points up the image
    uv0,
    uv1,
    color,     // sRGB with straight alpha
    joints0,   // places in the draw's palette, heaviest first
    weights0,  // may be absent if no draw has more than one influence
    joints1,   // influences 5 to 8
    weights1,
    count,
};

enum class ComponentType : std::uint8_t { i8, u8, i16, u16, f32, count };

enum class Encoding : std::uint8_t {
    direct,      // a tangent's sign is that of its fourth component
    octahedral,  // a unit vector folded into x and y from -1 to 1; a tangent's sign is that of the third component
    count,
};

// value = stored * scale + bias, where integers are taken as they are, not normalised; then `encoding` applies.
inline constexpr ChunkKind attributes_chunk{four_cc("ATTR")};
struct VertexAttribute {
    Semantic semantic{};
    ComponentType type{};
    std::uint8_t components = 0;  // 1 to 4
    Encoding encoding = Encoding::direct;
    std::uint32_t stream = 0;  // the index of a vertex chunk
    std::uint32_t offset = 0;  // within a vertex; a multiple of the component's size
    std::uint32_t stride = 0;  // a multiple of 4
    Float4 scale{1, 1, 1, 1};
    Float4 bias{};
};
static_assert(sizeof(VertexAttribute) == 48);

// Ready for glBufferData.
inline constexpr ChunkKind vertex_chunk{four_cc("VERT")};
// The next three are numbered as their mesh is.
inline constexpr ChunkKind index_chunk{four_cc("INDX")};
// For each vertex, the 32-bit index of its morph target: the vertex that stands for it in the first level that no
// longer has it, valid under the same palette. Absent without geomorphs.
inline constexpr ChunkKind morph_chunk{four_cc("MRPH")};
// Set in a morph target whose position and skin weights apply, but not its normal, UVs or colour.
inline constexpr std::uint32_t morph_position_only = 0x80000000;
// Vertex animation: a FrameVertex for each vertex, frame after frame. They replace position and normal.
inline constexpr ChunkKind frames_chunk{four_cc("FRAM")};
struct FrameVertex {
    std::array<std::uint16_t, 3> position{};  // times Mesh::frame_scale, plus Mesh::frame_bias
    std::array<std::int8_t, 2> normal{};      // octahedral, in 127ths
};
static_assert(sizeof(FrameVertex) == 8);

enum class Topology : std::uint8_t {
    list,
    strip_restart,     // strips are parted by an index with all bits set
    strip_degenerate,  // one strip, joined by triangles with no area
    count,
};

// One set of vertices and one index buffer, shared by all levels.
inline constexpr ChunkKind meshes_chunk{four_cc("MESH")};
struct Mesh {
    std::uint32_t vertex_count = 0;
    std::uint8_t index_size = 2;  // 2 or 4 bytes
    Topology topology = Topology::list;
    std::uint16_t reserved = 0;
    Range attributes;
    Range levels;  // MeshLevel records
    std::uint32_t frame_count = 0;
    std::uint32_t frame_track = none;  // by which clips name it; meshes that were split from one share it
    Float3 frame_scale{};
    Float3 frame_bias{};
};
static_assert(sizeof(Mesh) == 56);

// Vertices are sorted by how long they survive, so each level draws from a prefix of them. Those past the next
// level's prefix are the ones that morph.
inline constexpr ChunkKind mesh_levels_chunk{four_cc("MLVL")};
struct MeshLevel {
    std::uint32_t vertex_count = 0;
    Range draws;
};
static_assert(sizeof(MeshLevel) == 12);

inline constexpr ChunkKind draws_chunk{four_cc("DRAW")};
struct Draw {
    std::uint32_t material = 0;
    Range indices;
    std::uint32_t triangles = 0;  // in one instance, without the joins of strips
    Range palette;
    // 0: rigid, and drawn once for each entry of the palette. 1 to 8: drawn once, and each vertex blends that many
    // entries, which are joints or, with one influence, may be moving parts.
    std::uint32_t influences = 0;
};
static_assert(sizeof(Draw) == 28);

}  // namespace kiln::pack
