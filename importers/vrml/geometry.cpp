#include "importers/vrml/geometry.h"

#include <algorithm>

#include "formats/base/strings.h"

namespace kiln::vrml {
namespace {

// Indices that make no triangle still take time to read, so they count for something.
std::uint64_t face_set_triangles(std::span<const std::int32_t> coord_index) {
    std::uint64_t triangles = 0;
    std::uint64_t corners = 0;
    for (const std::int32_t index : coord_index) {
        corners = index == -1 ? 0 : corners + 1;
        triangles += corners >= 3 ? 1 : 0;
    }
    return std::max<std::uint64_t>(triangles, coord_index.size() / 8);
}

std::uint64_t grid_dimension(const Element& grid, std::string_view field) {
    return static_cast<std::uint64_t>(std::max(grid.integer(field, 0), 0));
}

}  // namespace

std::uint64_t estimate_triangles(const Element& geometry) {
    switch (geometry.type) {
        case Type::face_set: return face_set_triangles(geometry.integers("coordIndex"));
        case Type::extrusion: return extrusion_triangles(geometry);
        case Type::elevation_grid: return 2 * geometry.reals("height").size();
        default: return primitive_triangles(geometry.type);
    }
}

Grid make_grid(const Element& grid, Report& report) {
    const std::uint64_t columns = grid_dimension(grid, "xDimension");
    const std::uint64_t rows = grid_dimension(grid, "zDimension");
    const std::span<const float> heights = grid.reals("height");
    if (columns < 2 || rows < 2) return {};
    if (heights.size() < columns * rows) {
        fail(grid.place_of("height").locate(), "bad-count", "a grid of {} by {} needs {} but has {}", columns, rows,
             counted(columns * rows, "height"), heights.size());
    }
    report.dropped(grid.place_of("height"), "heights past the end of a grid", heights.size() - columns * rows);

    const Vec2 spacing(grid.real("xSpacing", 1), grid.real("zSpacing", 1));
    const Vec2 last(columns - 1, rows - 1);
    Grid made;
    for (std::uint64_t row = 0; row < rows; ++row) {
        for (std::uint64_t column = 0; column < columns; ++column) {
            const Vec2 at(column, row);
            const std::uint64_t point = row * columns + column;
            made.points.insert(made.points.end(), {at.x * spacing.x, heights[point], at.y * spacing.y});
            made.uvs.insert(made.uvs.end(), {at.x / last.x, at.y / last.y});
            if (row + 1 == rows || column + 1 == columns) continue;
            for (const std::uint64_t corner : {point, point + columns, point + columns + 1, point + 1}) {
                made.coord_index.push_back(static_cast<std::int32_t>(corner));
            }
            made.coord_index.push_back(-1);
        }
    }
    return made;
}

}  // namespace kiln::vrml
