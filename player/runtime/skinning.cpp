#include "player/runtime/skinning.h"

#include <algorithm>

namespace kiln::runtime {
namespace {

using pack::Semantic;

Float3 first_three(const Float4& value) {
    return {value[0], value[1], value[2]};
}

Float4 with_sign(const Float3& direction, float sign) {
    return {direction[0], direction[1], direction[2], sign};
}

PosedVertex transform_vertex(const Affine& matrix, const PosedVertex& vertex) {
    const Float3 tangent = normalize(transform_vector(matrix, first_three(vertex.tangent)));
    return {transform_point(matrix, vertex.position), transform_normal(matrix, vertex.normal),
            with_sign(tangent, mirrors(matrix) ? -vertex.tangent[3] : vertex.tangent[3])};
}

}  // namespace

DrawSkinner::DrawSkinner(const pack::ModelView& model, const pack::MeshView& mesh, const pack::Draw& draw,
                         const SkinningInput& input)
    : model_(&model),
      mesh_(&mesh),
      palette_(slice(input.palette, draw.palette)),
      influences_(draw.influences),
      instance_(input.instance),
      frames_(mesh.frames.empty() ? FrameMix() : input.frames),
      first_morphing_(first_morphing_vertex(mesh, input.detail)),
      morph_(input.detail.morph) {
    for (const pack::VertexAttribute& each : mesh.attributes) {
        attributes_[static_cast<std::size_t>(each.semantic)] = &each;
    }
}

const pack::VertexAttribute* DrawSkinner::attribute(Semantic semantic) const {
    return attributes_[static_cast<std::size_t>(semantic)];
}

PosedVertex DrawSkinner::unskinned(std::uint32_t vertex) const {
    const auto read = [&](Semantic semantic) {
        return attribute(semantic) ? model_->read(*attribute(semantic), vertex) : Float4{};
    };
    PosedVertex result{first_three(read(Semantic::position)), first_three(read(Semantic::normal)),
                       read(Semantic::tangent)};
    if (result.tangent[3] != 0) result.tangent[3] = result.tangent[3] < 0 ? -1 : 1;
    if (frames_.weights == Float4{}) return result;

    const float rest_weight = 1 - dot(frames_.weights, {1, 1, 1, 1});
    result.position = add_scaled({}, result.position, rest_weight);
    result.normal = add_scaled({}, result.normal, rest_weight);
    const pack::Mesh& info = mesh_->info;
    for (std::size_t i = 0; i < frames_.frames.size(); ++i) {
        const float weight = frames_.weights[i];
        if (weight == 0) continue;
        const pack::FrameVertex& stored = mesh_->frames[std::size_t{frames_.frames[i]} * info.vertex_count + vertex];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            result.position[axis] += weight * (stored.position[axis] * info.frame_scale[axis] + info.frame_bias[axis]);
        }
        const Float3 normal = pack::decode_octahedral(stored.normal[0] / 127.0F, stored.normal[1] / 127.0F);
        result.normal = add_scaled(result.normal, normal, weight);
    }
    return result;
}

Affine DrawSkinner::matrix(std::uint32_t vertex) const {
    if (influences_ == 0) return palette_[instance_];
    Affine sum{};
    float total = 0;
    for (std::uint32_t first = 0; first < influences_; first += 4) {
        const Float4 joints = model_->read(*attribute(first == 0 ? Semantic::joints0 : Semantic::joints1), vertex);
        if (influences_ == 1) return palette_[static_cast<std::size_t>(joints[0])];
        const Float4 weights = model_->read(*attribute(first == 0 ? Semantic::weights0 : Semantic::weights1), vertex);
        for (std::uint32_t i = 0; i < std::min(4U, influences_ - first); ++i) {
            sum = add_scaled(sum, palette_[static_cast<std::size_t>(joints[i])], weights[i]);
            total += weights[i];
        }
    }
    // A morph target may have more influences than the draw blends.
    return total > 0 ? add_scaled({}, sum, 1 / total) : sum;
}

PosedVertex DrawSkinner::operator()(std::uint32_t vertex) const {
    const PosedVertex own = unskinned(vertex);
    const PosedVertex from = transform_vertex(matrix(vertex), own);
    if (vertex < first_morphing_) return from;

    // Each is skinned by its own weights first. Blending in the bind pose would pop when the level changes.
    const std::uint32_t target = mesh_->morph_targets[vertex] & ~pack::morph_position_only;
    PosedVertex goal = unskinned(target);
    if (target != mesh_->morph_targets[vertex]) goal = {goal.position, own.normal, own.tangent};
    const PosedVertex to = transform_vertex(matrix(target), goal);
    const Float3 tangent = normalize(mix(first_three(from.tangent), first_three(to.tangent), morph_));
    // Mixing rounds, and a finished morph must be exactly the next level.
    return {morph_ < 1 ? mix(from.position, to.position, morph_) : to.position,
            normalize(mix(from.normal, to.normal, morph_)),
            with_sign(tangent, morph_ < 0.5F ? from.tangent[3] : to.tangent[3])};
}

std::vector<std::uint32_t> used_vertices(const pack::MeshView& mesh, const pack::Draw& draw) {
    std::vector<std::uint32_t> vertices;
    vertices.reserve(draw.indices.count);
    for (std::size_t i = 0; i < draw.indices.count; ++i) {
        const std::uint32_t vertex = mesh.index(draw.indices.first + i);
        if (mesh.info.topology != pack::Topology::strip_restart || vertex != mesh.restart_index()) {
            vertices.push_back(vertex);
        }
    }
    std::ranges::sort(vertices);
    return {vertices.begin(), std::unique(vertices.begin(), vertices.end())};
}

}  // namespace kiln::runtime
