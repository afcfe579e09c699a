#pragma once

#include "formats/pack/clip_view.h"
#include "formats/pack/material_view.h"
#include "formats/pack/model_layout.h"
#include "formats/pack/scenery_layout.h"

namespace kiln::pack {

struct MeshView {
    Mesh info;
    std::span<const VertexAttribute> attributes;  // always with a position
    std::span<const MeshLevel> levels;
    std::span<const std::uint8_t> indices;
    std::span<const std::uint32_t> morph_targets;  // empty without geomorphs
    std::span<const FrameVertex> frames;

    // Null if the vertices lack it.
    const VertexAttribute* find(Semantic semantic) const;
    std::uint32_t index(std::size_t position) const;
    std::uint32_t restart_index() const { return info.index_size == 2 ? 0xFFFF : 0xFFFFFFFF; }
};

// A model's tables, in place.
struct ModelView {
    ModelInfo info;
    std::string_view strings;
    std::span<const Node> nodes;
    std::span<const Binding> bindings;
    std::span<const std::uint32_t> palettes;
    std::span<const Level> levels;  // at least one
    std::span<const Draw> draws;
    std::vector<MeshView> meshes;
    std::vector<std::span<const std::uint8_t>> vertex_streams;
    std::span<const Camera> cameras;
    std::span<const Light> lights;
    MaterialTables shading;
    ClipTables animation;

    std::string_view text(Range range) const { return strings.substr(range.first, range.count); }
    // The attribute of one vertex after scale, bias and decoding. Absent components are 0, and an absent fourth is 1.
    // A tangent's sign comes back as the fourth.
    Float4 read(const VertexAttribute& attribute, std::uint32_t vertex) const;
};

enum class Check : std::uint8_t {
    everything,  // also each index, joint number and morph target, in time that grows with the model
    tables,      // for packs that you trust, or have verified
};

ModelView open_model(const Reader& pack, const AssetEntry& asset, Check check = Check::everything);

constexpr std::uint32_t component_size(ComponentType type) {
    return type == ComponentType::f32 ? 4 : type >= ComponentType::i16 ? 2 : 1;
}

Float3 decode_octahedral(float x, float y);

// Three indices for each triangle of a draw, in the right winding and without the joins of strips.
std::vector<std::uint32_t> triangle_list(const MeshView& mesh, const Draw& draw);

}  // namespace kiln::pack
