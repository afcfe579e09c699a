#pragma once

#include "formats/scene/image_expression.h"
#include "importers/common/lexer.h"

// Doom 3's images. Files come back as `missing` leaves, for the caller to look for.
namespace kiln::idtech {

// A name or a nested program such as `addnormals(a, heightmap(b, 4))`. Throws an Error for a bad one.
ImageExpression read_image_program(Lexer& lexer);

// The six faces of `cubeMap NAME`, or with `from_camera` of `cameraCubeMap NAME`.
ImageExpression cube_image(std::string_view name, bool from_camera);

// Whether the name is of an image that the game renders while it runs, such as `_currentRender`.
bool is_rendered_image(std::string_view name);

}  // namespace kiln::idtech
