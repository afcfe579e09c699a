// Draws a .vbo file of rigid parts from the side with OpenGL ES 2 and no display, turning the parts called "wheel...".
//
//   draw-vbo MODEL.vbo OUT.png [DEGREES]
//
// The picture shows x from -3 to 3 and y from -1 to 3, at 100 pixels a unit.
#include <epoxy/egl.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <vector>

#include "samples/vbo/load_vbo.h"

namespace {

constexpr int width = 600;
constexpr int height = 400;
constexpr std::size_t most_parts = 24;

constexpr const char* vertex_shader = R"(#version 100
attribute vec4 position, normal, uv, part;
uniform mat4 parts[24];
uniform vec4 scale[7], bias[7];
uniform bool octahedral, many_parts;
varying vec2 texture_at;
varying float light;
void main() {
    mat4 matrix = parts[many_parts ? int(part.x) : 0];
    vec3 n = (normal * scale[1] + bias[1]).xyz;
    if (octahedral) {
        n.z = 1.0 - abs(n.x) - abs(n.y);
        n.xy += (step(0.0, n.xy) * 2.0 - 1.0) * min(n.z, 0.0);
    }
    light = 0.4 + 0.6 * max(dot(normalize((matrix * vec4(n, 0.0)).xyz), vec3(0.0, 0.6, 0.8)), 0.0);
    texture_at = (uv * scale[3] + bias[3]).xy;
    vec4 world = matrix * vec4((position * scale[0] + bias[0]).xyz, 1.0);
    gl_Position = vec4(world.x / 3.0, (1.0 - world.y) / 2.0, -world.z / 100.0, 1.0);  // top row first
})";

constexpr const char* fragment_shader = R"(#version 100
precision mediump float;
uniform sampler2D image;
uniform vec4 color;
varying vec2 texture_at;
varying float light;
void main() {
    gl_FragColor = vec4(texture2D(image, texture_at).rgb * pow(color.rgb * light, vec3(1.0 / 2.2)), 1.0);
})";

void open_context() {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES2_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    if (!eglInitialize(display, nullptr, nullptr) || !eglChooseConfig(display, wanted, &config, 1, &count) ||
        count == 0) {
        throw std::runtime_error("no OpenGL ES 2");
    }
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, version));
}

GLuint use_program() {
    const GLuint program = glCreateProgram();
    for (const char* source : {vertex_shader, fragment_shader}) {
        const GLuint shader = glCreateShader(source == vertex_shader ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glBindAttribLocation(program, 0, "position");
    glBindAttribLocation(program, 1, "normal");
    glBindAttribLocation(program, 3, "uv");
    glBindAttribLocation(program, 6, "part");
    glLinkProgram(program);
    glUseProgram(program);
    return program;
}

// White if there is no such file.
void load_texture(const std::filesystem::path& path) {
    const unsigned char white[] = {255, 255, 255, 255};
    int size[2] = {1, 1};
    unsigned char* pixels = stbi_load(path.c_str(), &size[0], &size[1], nullptr, 4);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size[0], size[1], 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels ? pixels : white);
    glGenerateMipmap(GL_TEXTURE_2D);
    stbi_image_free(pixels);
}

const void* as_pointer(std::uintptr_t offset) {
    return reinterpret_cast<const void*>(offset);
}

void bind_attributes(GLuint program, const Vbo& model, const Vbo::Draw& draw) {
    constexpr GLuint locations = 7;
    for (GLuint location = 0; location < locations; ++location) glDisableVertexAttribArray(location);
    for (const Vbo::Attribute& each : model.attributes(draw)) {
        if (each.location >= locations) continue;
        glEnableVertexAttribArray(each.location);
        glVertexAttribPointer(each.location, static_cast<GLint>(each.components), each.type, GL_FALSE,
                              static_cast<GLsizei>(each.stride), as_pointer(each.offset));
        const std::string element = std::string("[").append(std::to_string(each.location)).append("]");
        glUniform4fv(glGetUniformLocation(program, ("scale" + element).c_str()), 1, each.scale);
        glUniform4fv(glGetUniformLocation(program, ("bias" + element).c_str()), 1, each.bias);
        if (each.location == 1) glUniform1i(glGetUniformLocation(program, "octahedral"), each.octahedral != 0);
    }
}

// Returns the number of draw calls.
std::size_t draw_parts(GLuint program, const Vbo& model, const Vbo::Draw& draw, float radians) {
    std::vector<glm::mat4> matrices;
    for (const Vbo::Part& part : model.parts(draw)) {
        const glm::vec3 pivot = glm::make_vec3(part.pivot);
        const float turn = std::string(model.text(part.name)).starts_with("wheel") ? radians : 0;
        const glm::mat4 about_pivot =
            glm::translate(glm::rotate(glm::translate(glm::mat4(1), pivot), turn, {0, 0, -1}), -pivot);
        matrices.push_back(about_pivot * glm::make_mat4(part.matrix));
    }
    const std::size_t at_once = draw.influences == 0 ? 1 : matrices.size();
    if (at_once > most_parts || draw.influences > 1)
        throw std::runtime_error("this example draws up to 24 rigid parts");
    glUniform1i(glGetUniformLocation(program, "many_parts"), draw.influences != 0);
    for (std::size_t first = 0; first < matrices.size(); first += at_once) {
        glUniformMatrix4fv(glGetUniformLocation(program, "parts"), static_cast<GLsizei>(at_once), GL_FALSE,
                           glm::value_ptr(matrices[first]));
        glDrawElements(draw.mode, static_cast<GLsizei>(draw.index_count), draw.index_type,
                       as_pointer(draw.index_offset));
    }
    return matrices.size() / at_once;
}

void draw_file(const char* path, const char* output, float degrees) {
    open_context();
    const GLuint program = use_program();
    const Vbo model(path);
    glEnable(GL_DEPTH_TEST);
    glFrontFace(GL_CW);  // since the picture is drawn upside down
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    std::size_t calls = 0;
    for (const Vbo::Draw& draw : model.draws()) {
        if (draw.restart_index != 0) glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);  // an error before ES 3
        draw.two_sided != 0 ? glDisable(GL_CULL_FACE) : glEnable(GL_CULL_FACE);
        load_texture(std::filesystem::path(path).replace_filename(model.text(draw.color_texture)));
        glUniform4fv(glGetUniformLocation(program, "color"), 1, draw.color);
        bind_attributes(program, model, draw);
        calls += draw_parts(program, model, draw, glm::radians(degrees));
    }
    std::vector<unsigned char> pixels(std::size_t{4} * width * height);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    if (glGetError() != GL_NO_ERROR)
        throw std::runtime_error("this OpenGL ES cannot draw the file; cook with --target gles2");
    if (!stbi_write_png(output, width, height, 4, pixels.data(), 0))
        throw std::runtime_error("cannot write the picture");
    std::printf("%s, draw calls: %zu\n", reinterpret_cast<const char*>(glGetString(GL_VERSION)), calls);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc < 3) throw std::runtime_error("usage: draw-vbo MODEL.vbo OUT.png [DEGREES]");
        draw_file(argv[1], argv[2], argc > 3 ? std::strtof(argv[3], nullptr) : 0);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
