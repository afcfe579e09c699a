#pragma once

#include <string>
#include <string_view>

#include "cookers/mesh/mesh_options.h"

namespace kiln {

// Reads a layout such as "position:float,normal:xyz,uv0", or "auto" for an empty one. Fails on an unknown word, on
// an attribute that is listed twice, and without a position.
std::optional<std::vector<VertexField>> parse_vertex_fields(std::string_view text);
std::string to_string(const std::vector<VertexField>& fields);

bool lists(const std::vector<VertexField>& fields, VertexField::Kind kind);

}  // namespace kiln
