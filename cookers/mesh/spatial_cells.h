#pragma once

#include "cookers/mesh/surface.h"
#include "formats/scene/groups.h"

namespace kiln::meshing {

// Sorts `triangles`, which are numbers into `corners`, into compact cells of roughly `cell_size` or fewer. The groups
// hold positions in `triangles`, and consecutive cells are mostly neighbours.
Groups spatial_cells(const Surface& surface, std::span<const std::uint32_t> corners,
                     std::span<const std::uint32_t> triangles, std::size_t cell_size);

}  // namespace kiln::meshing
