#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

// Everything in this folder needs a current OpenGL 3.3 core context, from construction to destruction.
namespace kiln::player {

// Owns one OpenGL name.
class GlObject {
public:
    enum class Kind : std::uint8_t { buffer, texture, vertex_array, framebuffer, renderbuffer, program };

    GlObject() = default;
    explicit GlObject(Kind kind);
    GlObject(GlObject&& other) noexcept : kind_(other.kind_), name_(std::exchange(other.name_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(kind_, other.kind_);
        std::swap(name_, other.name_);
        return *this;
    }
    ~GlObject();

    unsigned name() const { return name_; }

private:
    Kind kind_{};
    unsigned name_ = 0;
};

// As the driver gives it: "llvmpipe (LLVM 15.0.6, 256 bits)".
std::string_view driver_name();
bool is_software_driver();
std::uint32_t driver_limit(unsigned parameter);
// Throws an Error if the driver has reported one since the last call. `action` completes "OpenGL failed to".
void check_driver(std::string_view action);

}  // namespace kiln::player
