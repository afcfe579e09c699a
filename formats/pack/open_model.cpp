#include <algorithm>
#include <cmath>

#include "formats/pack/check_joints.h"
#include "formats/pack/model_view.h"

namespace kiln::pack {
namespace {

bool is_finite(const Box& box) {
    return all_finite(box.min) && all_finite(box.max);
}

void check_hierarchy(const AssetReader& reader, const ModelView& model) {
    reader.require(is_finite(model.info.bounds), "its bounds are not finite");
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        const Node& node = model.nodes[i];
        reader.require(fits(node.name, model.strings.size()) && (node.parent == none || node.parent < i),
                       "a node is malformed");
        reader.require(all_finite(node.transform) && all_finite(node.translation) && all_finite(node.rotation) &&
                           all_finite(node.scale) && all_finite(node.pivot) && is_finite(node.bounds),
                       "a node has a number that is not finite");
    }
    for (const Binding& binding : model.bindings) {
        reader.require(binding.node < model.nodes.size() && all_finite(binding.inverse_bind), "a binding is malformed");
    }
    for (const std::uint32_t binding : model.palettes) {
        reader.require(binding < model.bindings.size(), "a palette names a binding that does not exist");
    }
    for (const Camera& camera : model.cameras) reader.require(camera.node < model.nodes.size(), "a camera has no node");
    for (const Light& light : model.lights) {
        reader.require(light.node < model.nodes.size() && light.kind < LightKind::count, "a light is malformed");
    }
}

void check_attributes(const AssetReader& reader, const ModelView& model, const MeshView& mesh) {
    reader.require(mesh.attributes.size() <= static_cast<std::size_t>(Semantic::count) && mesh.find(Semantic::position),
                   "a mesh has no positions, or too many attributes");
    for (const VertexAttribute& attribute : mesh.attributes) {
        reader.require(attribute.semantic < Semantic::count && attribute.type < ComponentType::count &&
                           attribute.encoding < Encoding::count && mesh.find(attribute.semantic) == &attribute,
                       "a vertex attribute is of a kind that this reader does not know");
        const std::uint32_t size = component_size(attribute.type);
        reader.require(attribute.components >= 1 && attribute.components <= 4 && attribute.offset % size == 0 &&
                           attribute.stride % 4 == 0 && attribute.stride <= 252 &&
                           fits({attribute.offset, size * attribute.components}, attribute.stride) &&
                           all_finite(attribute.scale) && all_finite(attribute.bias),
                       "a vertex attribute is malformed");
        reader.require(attribute.stream < model.vertex_streams.size() &&
                           model.vertex_streams[attribute.stream].size() / attribute.stride >= mesh.info.vertex_count,
                       "a vertex buffer is too small");
    }
}

void check_draw(const AssetReader& reader, const ModelView& model, const MeshView& mesh, const Draw& draw) {
    reader.require(draw.material < model.shading.materials.size() && draw.palette.count > 0 &&
                       fits(draw.palette, model.palettes.size()) &&
                       fits(draw.indices, mesh.indices.size() / mesh.info.index_size) &&
                       (mesh.info.topology != Topology::list || draw.indices.count % 3 == 0),
                   "a draw is out of range");
    const auto components = [&](Semantic first, Semantic second) {
        const VertexAttribute* low = mesh.find(first);
        const VertexAttribute* high = mesh.find(second);
        return !low ? 0U : low->components + (high && low->components == 4 ? high->components : 0U);
    };
    reader.require(draw.influences <= components(Semantic::joints0, Semantic::joints1) &&
                       draw.influences <= std::max(1U, components(Semantic::weights0, Semantic::weights1)),
                   "a draw blends more joints than its vertices have");
}

void check_contents(const AssetReader& reader, const ModelView& model, const MeshView& mesh) {
    for (const std::uint32_t target : mesh.morph_targets) {
        reader.require((target & ~morph_position_only) < mesh.info.vertex_count, "a morph target is out of range");
    }
    for (std::size_t level = 0; level < mesh.levels.size(); ++level) {
        const bool morphs = !mesh.morph_targets.empty() && level + 1 < mesh.levels.size();
        for (const Draw& draw : slice(model.draws, mesh.levels[level].draws)) {
            for (std::size_t i = 0; i < draw.indices.count; ++i) {
                const std::uint32_t vertex = mesh.index(draw.indices.first + i);
                if (mesh.info.topology == Topology::strip_restart && vertex == mesh.restart_index()) continue;
                reader.require(vertex < mesh.levels[level].vertex_count, "an index is out of range");
                check_joints(reader, model, mesh, draw, vertex);
                if (morphs && vertex >= mesh.levels[level + 1].vertex_count) {
                    check_joints(reader, model, mesh, draw, mesh.morph_targets[vertex] & ~morph_position_only);
                }
            }
        }
    }
}

MeshView open_mesh(const AssetReader& reader, const ModelView& model, const Mesh& info, std::uint32_t number) {
    const auto attributes = reader.table<VertexAttribute>(attributes_chunk);
    const auto levels = reader.table<MeshLevel>(mesh_levels_chunk);
    reader.require((info.index_size == 2 || info.index_size == 4) && info.topology < Topology::count &&
                       fits(info.attributes, attributes.size()) && fits(info.levels, levels.size()) &&
                       info.levels.count == model.levels.size() && all_finite(info.frame_scale) &&
                       all_finite(info.frame_bias),
                   "a mesh is malformed");
    const MeshView mesh{
        .info = info,
        .attributes = slice(attributes, info.attributes),
        .levels = slice(levels, info.levels),
        .indices = reader.bytes(index_chunk, number),
        .morph_targets = reader.table<std::uint32_t>(morph_chunk, number),
        .frames = reader.table<FrameVertex>(frames_chunk, number),
    };
    reader.require((mesh.morph_targets.empty() || mesh.morph_targets.size() == info.vertex_count) &&
                       mesh.frames.size() == std::uint64_t{info.frame_count} * info.vertex_count,
                   "morph targets or frames do not fit their mesh");
    check_attributes(reader, model, mesh);
    std::uint32_t finer_count = info.vertex_count;
    for (const MeshLevel& level : mesh.levels) {
        reader.require(level.vertex_count <= finer_count && fits(level.draws, model.draws.size()),
                       "a level of detail is out of range");
        finer_count = level.vertex_count;
        for (const Draw& draw : slice(model.draws, level.draws)) check_draw(reader, model, mesh, draw);
    }
    return mesh;
}

}  // namespace

void check_joints(const AssetReader& reader, const ModelView& model, const MeshView& mesh, const Draw& draw,
                  std::uint32_t vertex) {
    for (std::uint32_t first = 0; first < draw.influences; first += 4) {
        const Float4 joints = model.read(*mesh.find(first == 0 ? Semantic::joints0 : Semantic::joints1), vertex);
        for (std::uint32_t i = first; i < std::min(first + 4, draw.influences); ++i) {
            reader.require(joints[i % 4] >= 0 && joints[i % 4] < static_cast<float>(draw.palette.count),
                           "a vertex names a joint outside its palette");
        }
    }
}

ModelView open_model(const Reader& pack, const AssetEntry& asset, Check check) {
    const AssetReader reader(pack, asset, AssetType::model);
    ModelView model{
        .info = reader.single<ModelInfo>(model_info_chunk),
        .strings = reader.strings(),
        .nodes = reader.table<Node>(nodes_chunk),
        .bindings = reader.table<Binding>(bindings_chunk),
        .palettes = reader.table<std::uint32_t>(palettes_chunk),
        .levels = reader.table<Level>(levels_chunk),
        .draws = reader.table<Draw>(draws_chunk),
        .cameras = reader.table<Camera>(cameras_chunk),
        .lights = reader.table<Light>(lights_chunk),
        .shading = open_materials(reader),
        .animation = open_clips(reader),
    };
    check_hierarchy(reader, model);
    reader.require(!model.levels.empty(), "it has no level of detail");
    for (const Level& level : model.levels) {
        reader.require(std::isfinite(level.error) && std::isfinite(level.distance), "a level of detail is malformed");
    }
    for (std::uint32_t stream = 0; pack.find_chunk(asset, vertex_chunk, stream); ++stream) {
        model.vertex_streams.push_back(reader.bytes(vertex_chunk, stream));
    }
    for (const Mesh& info : reader.table<Mesh>(meshes_chunk)) {
        model.meshes.push_back(open_mesh(reader, model, info, static_cast<std::uint32_t>(model.meshes.size())));
        if (check == Check::everything) check_contents(reader, model, model.meshes.back());
    }
    return model;
}

}  // namespace kiln::pack
