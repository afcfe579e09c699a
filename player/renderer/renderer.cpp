#include "player/renderer/renderer.h"

#include <epoxy/gl.h>

#include <algorithm>
#include <bit>
#include <tuple>

#include "player/renderer/geometry_state.h"

namespace kiln::player {
namespace {

using pack::Semantic;

Handedness handedness_of(std::span<const runtime::Affine> matrices) {
    const auto mirrored = static_cast<std::size_t>(std::ranges::count_if(matrices, runtime::mirrors));
    return mirrored == 0 ? Handedness::plain : mirrored == matrices.size() ? Handedness::mirrored : Handedness::mixed;
}

// Leaves out what the mesh cannot supply or the pass does not use, so that fewer shaders are compiled.
ShaderKey shader_key(GeometryKey geometry, const pack::MeshView& mesh, SurfaceKey surface) {
    surface.vertex_color = surface.vertex_color && mesh.find(Semantic::color);
    if (!mesh.find(Semantic::uv1)) std::ranges::replace(surface.lookups, Lookup::uv1, Lookup::uv0);
    if (surface.lookups[static_cast<std::size_t>(TextureRole::normal)] == Lookup::none) geometry.tangents = false;
    return {geometry, surface};
}

// Of the bound vertex array, from the bound buffer.
void set_posed_attributes(bool enabled) {
    constexpr std::array<std::size_t, 3> offsets = {offsetof(runtime::PosedVertex, position),
                                                    offsetof(runtime::PosedVertex, normal),
                                                    offsetof(runtime::PosedVertex, tangent)};
    for (GLuint i = 0; i < offsets.size(); ++i) {
        glVertexAttribPointer(first_posed_location + i, i == 2 ? 4 : 3, GL_FLOAT, GL_FALSE,
                              sizeof(runtime::PosedVertex), buffer_offset(offsets[i]));
        (enabled ? glEnableVertexAttribArray : glDisableVertexAttribArray)(first_posed_location + i);
    }
}

}  // namespace

Renderer::Renderer() {
    glBindBuffer(GL_TEXTURE_BUFFER, palette_buffer_.name());
    glBindTexture(GL_TEXTURE_BUFFER, palette_texture_.name());
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, palette_buffer_.name());
}

FrameCounts Renderer::draw(std::span<const ModelInstance> instances, const FrameSettings& settings) {
    const Viewport& viewport = settings.view.viewport;
    glViewport(viewport.x, viewport.y, viewport.width, viewport.height);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    counts_ = {};
    translucent_.clear();
    upload_palettes(instances, settings.view);
    std::uint32_t palette_base = 0;
    for (const ModelInstance& instance : instances) {
        draw_solid_and_queue_rest(instance, palette_base, settings);
        palette_base += static_cast<std::uint32_t>(instance.palette.size());
    }
    std::ranges::sort(translucent_, {}, [](const SortedBatch& each) { return std::pair(each.depth, each.order); });
    for (const SortedBatch& each : translucent_) draw_batch(each.batch, each.batch.passes->translucent, settings);
    glBindVertexArray(0);
    return counts_;
}

void Renderer::upload_palettes(std::span<const ModelInstance> instances, const View& view) {
    palette_.clear();
    for (const ModelInstance& instance : instances) {
        const runtime::Affine to_view = runtime::multiply(view.world_to_view, instance.placement);
        for (const runtime::Affine& matrix : instance.palette) palette_.push_back(runtime::multiply(to_view, matrix));
    }
    glBindBuffer(GL_TEXTURE_BUFFER, palette_buffer_.name());
    glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(palette_.size() * sizeof(runtime::Affine)), palette_.data(),
                 GL_STREAM_DRAW);
    glActiveTexture(GL_TEXTURE0 + palette_unit);
    glBindTexture(GL_TEXTURE_BUFFER, palette_texture_.name());
}

void Renderer::draw_solid_and_queue_rest(const ModelInstance& instance, std::uint32_t palette_base,
                                         const FrameSettings& settings) {
    const pack::ModelView& model = instance.model->view();
    for (std::uint32_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        for (const pack::Draw& draw : slice(model.draws, model.meshes[mesh].levels[instance.detail.level].draws)) {
            const MaterialPasses& passes =
                instance.model->passes(runtime::variant_material(model.shading, instance.variant, draw.material));
            if (draw.indices.count == 0 || (passes.solid.empty() && passes.translucent.empty())) continue;
            const Batch batch{&instance, palette_base, mesh,
                              &draw,     &passes,      {0, draw.influences == 0 ? draw.palette.count : 1}};
            counts_.triangles += std::uint64_t{draw.triangles} * batch.copies.count;
            if (!passes.solid.empty()) draw_batch(batch, passes.solid, settings);
            if (!passes.translucent.empty()) queue_translucent(batch);
        }
    }
}

// Each copy is sorted by the mean depth of a few of its vertices, spread evenly.
void Renderer::queue_translucent(Batch batch) {
    constexpr std::size_t most_probes = 16;
    const GpuModel& model = *batch.instance->model;
    const std::span<const std::uint32_t> vertices = model.vertices(model.view().meshes[batch.mesh], *batch.draw);
    const std::size_t probes = std::min(most_probes, vertices.size());
    for (std::uint32_t copy = 0, count = batch.copies.count; copy < count; ++copy) {
        batch.copies = {copy, 1};
        const runtime::DrawSkinner pose = skinner(batch);
        float depth = 0;
        for (std::size_t i = 0; i < probes; ++i) {
            depth += pose(vertices[i * vertices.size() / probes]).position[2] / static_cast<float>(probes);
        }
        translucent_.push_back({std::isnan(depth) ? 0 : depth, translucent_.size(), batch});
    }
}

runtime::DrawSkinner Renderer::skinner(const Batch& batch) const {
    const ModelInstance& instance = *batch.instance;
    const pack::ModelView& model = instance.model->view();
    return {model,
            model.meshes[batch.mesh],
            *batch.draw,
            {std::span(palette_).subspan(batch.palette_base), instance.frames[batch.mesh], instance.detail,
             batch.copies.first}};
}

void Renderer::upload_posed(const Batch& batch) {
    const GpuModel& model = *batch.instance->model;
    const std::span<const std::uint32_t> vertices = model.vertices(model.view().meshes[batch.mesh], *batch.draw);
    if (vertices.empty()) return;
    const std::size_t size = std::size_t{vertices.back()} + 1;
    posed_.resize(std::max(posed_.size(), size));
    const runtime::DrawSkinner pose = skinner(batch);
    for (const std::uint32_t vertex : vertices) posed_[vertex] = pose(vertex);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(size * sizeof(runtime::PosedVertex)), posed_.data(),
                 GL_STREAM_DRAW);
}

void Renderer::draw_batch(Batch batch, std::span<const Pass> passes, const FrameSettings& settings) {
    const GpuModel& model = *batch.instance->model;
    glBindVertexArray(model.mesh(batch.mesh).vertex_array.name());
    glActiveTexture(GL_TEXTURE0 + vertex_data_unit);
    glBindTexture(GL_TEXTURE_BUFFER, model.vertex_texture().name());
    if (settings.skinning == Skinning::gpu) {
        draw_passes(batch, passes, settings);
        return;
    }
    glBindBuffer(GL_ARRAY_BUFFER, posed_buffer_.name());
    set_posed_attributes(true);
    for (std::uint32_t copy = batch.copies.first, end = copy + batch.copies.count; copy < end; ++copy) {
        batch.copies = {copy, 1};
        upload_posed(batch);
        draw_passes(batch, passes, settings);
    }
    set_posed_attributes(false);
}

void Renderer::draw_passes(const Batch& batch, std::span<const Pass> passes, const FrameSettings& settings) {
    const ModelInstance& instance = *batch.instance;
    const pack::ModelView& model = instance.model->view();
    const pack::MeshView& mesh = model.meshes[batch.mesh];
    const GpuMesh& gpu_mesh = instance.model->mesh(batch.mesh);
    const std::uint32_t influences = batch.draw->influences;
    const std::uint32_t palette_first = batch.palette_base + batch.draw->palette.first + batch.copies.first;
    const Handedness handedness = handedness_of(
        std::span(palette_).subspan(palette_first, influences == 0 ? batch.copies.count : batch.draw->palette.count));
    const GeometryKey geometry{
        .influences = static_cast<std::uint8_t>(influences == 0 ? 0 : std::bit_ceil(influences)),
        .normals = mesh.find(Semantic::normal) != nullptr,
        .tangents = mesh.find(Semantic::tangent) && mesh.frames.empty(),  // frames have no tangents of their own
        .frames = !mesh.frames.empty(),
        .morphs = runtime::first_morphing_vertex(mesh, instance.detail) < mesh.info.vertex_count,
        .posed = settings.skinning == Skinning::cpu,
        .mixed_hands = handedness == Handedness::mixed,
    };
    bool wrote_depth = false;
    for (const Pass& pass : passes) {
        const runtime::LayerState layer =
            pass.layer ? runtime::evaluate_layer(model.shading, *pass.layer, settings.seconds) : runtime::LayerState();
        if (!layer.visible) continue;
        const ModelShader& shader = shaders_.get(shader_key(geometry, mesh, pass.surface));
        glUseProgram(shader.program.name());
        glUniform1i(shader.palette_first, static_cast<GLint>(palette_first));
        glUniform1i(shader.influences, static_cast<GLint>(influences));
        set_view(shader, settings.view, settings.lighting);
        set_vertex_layout(shader, gpu_mesh);
        if (geometry.morphs) set_morph(shader, mesh, instance.detail);
        if (geometry.frames) set_frames(shader, mesh, gpu_mesh, instance.frames[batch.mesh]);
        set_surface(shader, pass, layer, settings.seconds);
        set_output(pass, wrote_depth);
        set_culling(shader, pass.sides, handedness);
        draw_elements(batch);
        wrote_depth = wrote_depth || pass.writes_depth;
    }
}

void Renderer::draw_elements(const Batch& batch) {
    const pack::MeshView& mesh = batch.instance->model->view().meshes[batch.mesh];
    (mesh.info.topology == pack::Topology::strip_restart ? glEnable : glDisable)(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(mesh.restart_index());
    glDrawElementsInstanced(mesh.info.topology == pack::Topology::list ? GL_TRIANGLES : GL_TRIANGLE_STRIP,
                            static_cast<GLsizei>(batch.draw->indices.count),
                            mesh.info.index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                            buffer_offset(std::size_t{batch.draw->indices.first} * mesh.info.index_size),
                            static_cast<GLsizei>(batch.copies.count));
    ++counts_.draw_calls;
}

}  // namespace kiln::player
