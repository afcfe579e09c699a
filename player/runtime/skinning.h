#pragma once

#include "player/runtime/detail.h"
#include "player/runtime/pose.h"

// What the player's vertex shader does, in software: for collision, for exporters, and for GPUs that cannot skin.
namespace kiln::runtime {

// In the space that the palette leads to. A normal or tangent that the mesh lacks is zero.
struct PosedVertex {
    Float3 position{};
    Float3 normal{};
    Float4 tangent{};  // with the bitangent's sign
};

struct SkinningInput {
    std::span<const Affine> palette;  // all of palette_matrices
    FrameMix frames;                  // the mesh's entry in Pose::meshes
    Detail detail;                    // the draw must belong to its level
    std::uint32_t instance = 0;       // of a rigid draw
};

// Poses the vertices of one draw: frames are mixed, then skinned, then morphed. It does not allocate.
// The model, and the palette's matrices, must outlive it.
class DrawSkinner {
public:
    DrawSkinner(const pack::ModelView& model, const pack::MeshView& mesh, const pack::Draw& draw,
                const SkinningInput& input);

    // `vertex` must be one that the draw uses: others may belong to another palette.
    PosedVertex operator()(std::uint32_t vertex) const;

private:
    const pack::VertexAttribute* attribute(pack::Semantic semantic) const;
    PosedVertex unskinned(std::uint32_t vertex) const;
    Affine matrix(std::uint32_t vertex) const;

    const pack::ModelView* model_;
    const pack::MeshView* mesh_;
    std::array<const pack::VertexAttribute*, static_cast<std::size_t>(pack::Semantic::count)> attributes_{};
    std::span<const Affine> palette_;
    std::uint32_t influences_;
    std::uint32_t instance_;
    FrameMix frames_;
    std::uint32_t first_morphing_;
    float morph_;
};

// The vertices that a draw uses, each once, rising.
std::vector<std::uint32_t> used_vertices(const pack::MeshView& mesh, const pack::Draw& draw);

}  // namespace kiln::runtime
