#pragma once

#include "formats/export/export_model.h"

namespace kiln::exporting {

// Triangles of one material that move as one: a rigid part, one instance of a mesh, or a stretch of skin.
struct Piece {
    const pack::MeshView* mesh = nullptr;
    const pack::Draw* draw = nullptr;
    std::uint32_t binding = pack::none;  // none for a skin
    std::uint32_t instance = 0;          // the place of that binding in the palette of a rigid draw
    // Shared by all instances.
    struct Geometry {
        std::vector<std::uint32_t> vertices;   // of the mesh, rising
        std::vector<std::uint32_t> triangles;  // into `vertices`
    };
    std::shared_ptr<const Geometry> geometry;
};

// Takes the draws of a level apart again, since a draw may hold many parts.
std::vector<Piece> split_into_pieces(const ExportSource& source);

}  // namespace kiln::exporting
