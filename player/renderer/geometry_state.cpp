#include "player/renderer/geometry_state.h"

#include <epoxy/gl.h>

namespace kiln::player {

void set_view(const ModelShader& shader, const View& view, const Lighting& lighting) {
    // The rows of a rotation are the columns of its inverse.
    std::array<runtime::Float3, 3> axes{};
    for (std::size_t row = 0; row < 3; ++row) {
        const float* start = &view.world_to_view[4 * row];
        axes[row] = runtime::normalize(runtime::Float3{start[0], start[1], start[2]});
    }
    glUniformMatrix3fv(shader.view_to_world, 1, GL_FALSE, axes[0].data());
    glUniformMatrix4fv(shader.projection, 1, GL_FALSE, view.projection.data());
    glUniform3fv(shader.light_directions, 2, lighting.directions[0].data());
    glUniform3fv(shader.light_colors, 2, lighting.colors[0].data());
    glUniform3fv(shader.ambient, 2, lighting.ambient[0].data());
}

void set_vertex_layout(const ModelShader& shader, const GpuMesh& mesh) {
    glUniform4fv(shader.scale, semantic_count, mesh.scale[0].data());
    glUniform4fv(shader.bias, semantic_count, mesh.bias[0].data());
    glUniform1iv(shader.octahedral, semantic_count, mesh.octahedral.data());
    glUniform4iv(shader.storage, semantic_count, mesh.storage[0].data());
}

void set_morph(const ModelShader& shader, const pack::MeshView& mesh, const runtime::Detail& detail) {
    glUniform1i(shader.first_morphing, static_cast<GLint>(runtime::first_morphing_vertex(mesh, detail)));
    glUniform1f(shader.morph, detail.morph);
}

void set_frames(const ModelShader& shader, const pack::MeshView& view, const GpuMesh& mesh,
                const runtime::FrameMix& frames) {
    const std::size_t frame_size = view.info.vertex_count * sizeof(pack::FrameVertex);
    std::array<GLint, 4> words{};
    for (std::size_t i = 0; i < words.size(); ++i) {
        words[i] = static_cast<GLint>((mesh.frames_offset + frames.frames[i] * frame_size) / 4);
    }
    glUniform4iv(shader.frame_words, 1, words.data());
    glUniform4fv(shader.frame_weights, 1, frames.weights.data());
    glUniform3fv(shader.frame_scale, 1, view.info.frame_scale.data());
    glUniform3fv(shader.frame_bias, 1, view.info.frame_bias.data());
}

}  // namespace kiln::player
