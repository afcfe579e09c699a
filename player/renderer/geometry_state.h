#pragma once

#include "player/renderer/gpu_model.h"
#include "player/renderer/shaders.h"
#include "player/renderer/view.h"
#include "player/runtime/detail.h"
#include "player/runtime/pose.h"

// The uniforms that do not come from a material. The shader must be in use.
namespace kiln::player {

void set_view(const ModelShader& shader, const View& view, const Lighting& lighting);
void set_vertex_layout(const ModelShader& shader, const GpuMesh& mesh);
void set_morph(const ModelShader& shader, const pack::MeshView& mesh, const runtime::Detail& detail);
void set_frames(const ModelShader& shader, const pack::MeshView& view, const GpuMesh& mesh,
                const runtime::FrameMix& frames);

}  // namespace kiln::player
