#pragma once

#include "player/renderer/gpu_model.h"
#include "player/renderer/pass_state.h"
#include "player/renderer/view.h"
#include "player/runtime/skinning.h"

namespace kiln::player {

struct ModelInstance {
    const GpuModel* model = nullptr;
    std::span<const runtime::Affine> palette;   // from runtime::palette_matrices
    std::span<const runtime::FrameMix> frames;  // Pose::meshes
    runtime::Detail detail;
    const pack::Variant* variant = nullptr;
    runtime::Affine placement = runtime::identity;
};

enum class Skinning : std::uint8_t { gpu, cpu };

struct FrameSettings {
    View view;
    Lighting lighting;
    double seconds = 0;  // for animated materials
    Skinning skinning = Skinning::gpu;
};

struct FrameCounts {
    std::uint64_t draw_calls = 0;
    std::uint64_t triangles = 0;
};

// Draws posed models into the bound framebuffer, which must be sRGB and have depth. It compiles a shader or grows a
// buffer when it first needs one, and otherwise does not allocate.
class Renderer {
public:
    Renderer();

    FrameCounts draw(std::span<const ModelInstance> instances, const FrameSettings& settings);

private:
    // A draw, or some of the instances of a rigid one.
    struct Batch {
        const ModelInstance* instance;
        std::uint32_t palette_base;  // where the instance's matrices start in palette_
        std::uint32_t mesh;
        const pack::Draw* draw;
        const MaterialPasses* passes;
        pack::Range copies;  // one if the draw is not rigid
    };
    struct SortedBatch {
        float depth;
        std::size_t order;
        Batch batch;
    };

    void upload_palettes(std::span<const ModelInstance> instances, const View& view);
    void draw_solid_and_queue_rest(const ModelInstance& instance, std::uint32_t palette_base,
                                   const FrameSettings& settings);
    void queue_translucent(Batch batch);
    runtime::DrawSkinner skinner(const Batch& batch) const;
    void upload_posed(const Batch& batch);
    void draw_batch(Batch batch, std::span<const Pass> passes, const FrameSettings& settings);
    void draw_passes(const Batch& batch, std::span<const Pass> passes, const FrameSettings& settings);
    void draw_elements(const Batch& batch);

    ShaderLibrary shaders_;
    GlObject palette_buffer_{GlObject::Kind::buffer};
    GlObject palette_texture_{GlObject::Kind::texture};
    GlObject posed_buffer_{GlObject::Kind::buffer};
    std::vector<runtime::Affine> palette_;  // to view space
    std::vector<runtime::PosedVertex> posed_;
    std::vector<SortedBatch> translucent_;
    FrameCounts counts_;
};

}  // namespace kiln::player
