#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "importers/common/import_context.h"

// For formats that id Tech games load but did not define, such as ASE. A name may be a path on the artist's machine:
// "//doom3/base/textures/yard/brick.tga" is "textures/yard/brick".
namespace kiln {

// The Doom 3 material or Quake 3 shader of that name in the source's game roots, with its images looked up. Empty, with
// no warning, if no script declares it. Call it only for materials that are used.
std::optional<Material> find_declared_material(ImportContext& context, std::string_view name, const Location& named_at);

// ImportContext::look_for_image, after first trying the name in the source's game roots and their archives.
std::optional<std::string> look_for_game_image(ImportContext& context, std::string_view name, const Location& named_at);

}  // namespace kiln
