#include "player/runtime/detail.h"

#include <algorithm>

namespace kiln::runtime {
namespace {

bool has_geomorphs(const pack::ModelView& model) {
    return std::ranges::any_of(model.meshes, [](const pack::MeshView& mesh) { return !mesh.morph_targets.empty(); });
}

bool decides_position(pack::Semantic semantic) {
    return semantic == pack::Semantic::position || semantic >= pack::Semantic::joints0;
}

}  // namespace

Detail detail_at(const pack::ModelView& model, float level) {
    const auto last = static_cast<std::uint32_t>(model.levels.size() - 1);
    if (!(level > 0)) return {};
    if (level >= static_cast<float>(last)) return {last, 0};
    const auto whole = static_cast<std::uint32_t>(level);
    return {whole, has_geomorphs(model) ? level - static_cast<float>(whole) : 0};
}

Detail choose_detail(const pack::ModelView& model, float distance, float morph_share) {
    std::uint32_t level = 0;
    while (level + 1 < model.levels.size() && distance >= model.levels[level + 1].distance) ++level;
    if (level + 1 == model.levels.size() || !has_geomorphs(model)) return {level, 0};
    const float end = model.levels[level + 1].distance;
    const float length = (end - model.levels[level].distance) * std::min(morph_share, 1.0F);
    return {level, length > 0 ? std::max(0.0F, 1 - (end - distance) / length) : 0};
}

std::uint32_t first_morphing_vertex(const pack::MeshView& mesh, const Detail& detail) {
    const bool morphs = detail.morph > 0 && !mesh.morph_targets.empty() && detail.level + 1 < mesh.levels.size();
    return morphs ? mesh.levels[detail.level + 1].vertex_count : mesh.info.vertex_count;
}

std::vector<std::uint8_t> gather_morph_targets(const pack::ModelView& model, const pack::MeshView& mesh,
                                               std::uint32_t stream) {
    std::vector<std::uint8_t> gathered;
    for (const pack::VertexAttribute& attribute : mesh.attributes) {
        if (attribute.stream != stream || mesh.morph_targets.empty()) continue;
        const std::span<const std::uint8_t> stored = model.vertex_streams[stream];
        gathered.resize(stored.size());
        const std::size_t size = std::size_t{attribute.components} * pack::component_size(attribute.type);
        for (std::size_t vertex = 0; vertex < mesh.info.vertex_count; ++vertex) {
            const std::uint32_t target = mesh.morph_targets[vertex];
            const bool keeps_own = (target & pack::morph_position_only) != 0 && !decides_position(attribute.semantic);
            const std::size_t source = keeps_own ? vertex : target & ~pack::morph_position_only;
            std::copy_n(&stored[source * attribute.stride + attribute.offset], size,
                        &gathered[vertex * attribute.stride + attribute.offset]);
        }
    }
    return gathered;
}

std::vector<pack::FrameVertex> gather_morph_frames(const pack::MeshView& mesh) {
    std::vector<pack::FrameVertex> gathered;
    if (mesh.morph_targets.empty()) return gathered;
    gathered.reserve(mesh.frames.size());
    for (std::size_t first = 0; first < mesh.frames.size(); first += mesh.info.vertex_count) {
        for (const std::uint32_t target : mesh.morph_targets) {
            pack::FrameVertex vertex = mesh.frames[first + (target & ~pack::morph_position_only)];
            if ((target & pack::morph_position_only) != 0) vertex.normal = mesh.frames[gathered.size()].normal;
            gathered.push_back(vertex);
        }
    }
    return gathered;
}

}  // namespace kiln::runtime
