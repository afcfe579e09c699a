#include "player/renderer/gl_object.h"

#include <epoxy/gl.h>

#include "formats/base/diagnostics.h"

namespace kiln::player {

GlObject::GlObject(Kind kind) : kind_(kind) {
    switch (kind) {
        case Kind::buffer: glGenBuffers(1, &name_); break;
        case Kind::texture: glGenTextures(1, &name_); break;
        case Kind::vertex_array: glGenVertexArrays(1, &name_); break;
        case Kind::framebuffer: glGenFramebuffers(1, &name_); break;
        case Kind::renderbuffer: glGenRenderbuffers(1, &name_); break;
        case Kind::program: name_ = glCreateProgram(); break;
    }
}

GlObject::~GlObject() {
    if (name_ == 0) return;
    switch (kind_) {
        case Kind::buffer: glDeleteBuffers(1, &name_); break;
        case Kind::texture: glDeleteTextures(1, &name_); break;
        case Kind::vertex_array: glDeleteVertexArrays(1, &name_); break;
        case Kind::framebuffer: glDeleteFramebuffers(1, &name_); break;
        case Kind::renderbuffer: glDeleteRenderbuffers(1, &name_); break;
        case Kind::program: glDeleteProgram(name_); break;
    }
}

std::string_view driver_name() {
    const GLubyte* name = glGetString(GL_RENDERER);
    return name ? reinterpret_cast<const char*>(name) : "";
}

bool is_software_driver() {
    for (const std::string_view mark : {"llvmpipe", "softpipe", "SwiftShader", "Software"}) {
        if (driver_name().find(mark) != std::string_view::npos) return true;
    }
    return false;
}

std::uint32_t driver_limit(unsigned parameter) {
    GLint value = 0;
    glGetIntegerv(parameter, &value);
    return static_cast<std::uint32_t>(value);
}

void check_driver(std::string_view action) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) fail({}, "opengl", "OpenGL failed to {}: it is out of memory", action);
    if (error != GL_NO_ERROR) fail({}, "opengl", "OpenGL failed to {}: error {:#06x}", action, error);
}

}  // namespace kiln::player
