#include "player/renderer/texture_painter.h"

#include <epoxy/gl.h>

#include <algorithm>

#include "player/renderer/shaders.h"

namespace kiln::player {
namespace {

constexpr const char* painter_vertex_shader = R"(
uniform vec4 u_rectangle;  // centre, then half of the size
out vec2 v_uv;

void main() {
    v_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(u_rectangle.xy + u_rectangle.zw * vec2(2.0 * v_uv.x - 1.0, 1.0 - 2.0 * v_uv.y), 0.0, 1.0);
}
)";

constexpr const char* painter_fragment_shader = R"(
uniform ivec3 u_content;  // is colour, is a normal map, is premultiplied
in vec2 v_uv;
out vec4 o_color;

#if CUBE
uniform samplerCube u_map;
vec4 read() {
    ivec2 cell = min(ivec2(v_uv * vec2(3.0, 2.0)), ivec2(2, 1));
    vec2 p = (v_uv * vec2(3.0, 2.0) - vec2(cell)) * 2.0 - 1.0;
    float side = cell.y == 0 ? 1.0 : -1.0;
    vec3 directions[3] = vec3[](vec3(side, -p.y, -p.x * side), vec3(p.x, side, p.y * side), vec3(p.x * side, -p.y, side));
    return textureLod(u_map, directions[cell.x], 0.0);
}
#else
uniform sampler2D u_map;
vec4 read() {
    return texture(u_map, v_uv);
}
#endif

void main() {
    vec4 texel = read();
    vec2 slope = texel.xy * 2.0 - 1.0;
    if (u_content.y != 0) texel = vec4(texel.xy, 0.5 + 0.5 * sqrt(max(1.0 - dot(slope, slope), 0.0)), 1.0);
    ivec2 square = ivec2(gl_FragCoord.xy) / 8;
    float checker = ((square.x + square.y) & 1) == 0 ? 0.2 : 0.4;
    o_color = vec4(texel.rgb * (u_content.z != 0 ? 1.0 : texel.a) + checker * (1.0 - texel.a), 1.0);
}
)";

}  // namespace

void TexturePainter::draw(const GpuTexture& texture, std::uint32_t layer, const Viewport& viewport,
                          const Placement& placement) {
    GlObject& program = programs_[texture.is_cube()];
    if (program.name() == 0) {
        program = link_program(painter_vertex_shader,
                               fmt::format("#define CUBE {:d}\n{}", texture.is_cube(), painter_fragment_shader));
    }
    const pack::TextureInfo& info = texture.info;
    const float shape = texture.is_cube() ? 1.5F : static_cast<float>(info.width) / static_cast<float>(info.height);
    const float height = std::min(1.0F, viewport.aspect() / shape) * placement.zoom;
    const bool is_color = info.content == pack::TextureContent::color;

    glViewport(viewport.x, viewport.y, viewport.width, viewport.height);
    for (const GLenum capability : {GL_DEPTH_TEST, GL_BLEND, GL_CULL_FACE}) glDisable(capability);
    (is_color ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glUseProgram(program.name());
    glUniform4f(glGetUniformLocation(program.name(), "u_rectangle"), 2 * placement.right / viewport.aspect(),
                2 * placement.up, height * shape / viewport.aspect(), height);
    glUniform3i(glGetUniformLocation(program.name(), "u_content"), is_color,
                info.content == pack::TextureContent::normal, info.premultiplied);
    texture.bind(0, layer);
    glBindVertexArray(vertex_array_.name());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glBindVertexArray(0);
}

}  // namespace kiln::player
