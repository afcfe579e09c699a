#pragma once

#include "formats/scene/scene.h"

namespace kiln {

// A scene's measures at rest, in its own axes and units, with hidden surfaces and degenerate triangles.
struct SceneSummary {
    std::uint64_t triangles = 0;         // each instance counted
    std::uint64_t stored_triangles = 0;  // each mesh once
    double area = 0;
    double volume = 0;  // signed, about the origin: negative means inside out
    Bounds bounds;
    bool vertex_colors = false;
    std::size_t joints = 0;
    std::vector<std::uint32_t> materials;  // those that faces use, in the scene's order
};

// The scene must be valid.
SceneSummary summarize(Scene scene);

}  // namespace kiln
