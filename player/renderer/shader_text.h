#pragma once

#include <string_view>

namespace kiln::player {

// GLSL 3.30, to follow the #defines that a ShaderKey gives.
std::string_view model_vertex_shader();
std::string_view model_fragment_shader();

}  // namespace kiln::player
