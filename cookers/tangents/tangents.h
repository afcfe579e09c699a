#pragma once

#include <span>
#include <vector>

#include "formats/scene/vectors.h"

namespace kiln {

struct TangentInput {
    std::span<const Vec3> points;
    // These three have an entry for each wedge. Wedges that agree in position, normal and UV are smoothed together,
    // whatever else parts them.
    std::span<const std::uint32_t> wedge_points;
    std::span<const Vec3> normals;  // unit length
    std::span<const Vec2> uvs;      // v = 0 is the top row
};

struct Tangents {
    // For each wedge, old and new: a unit vector at right angles to the normal, and a sign such that
    // cross(normal, tangent) * sign points up the image, as in glTF.
    std::vector<Vec4> values;
    // New wedges are numbered on from the old ones. This names the old wedge that each one copies.
    std::vector<std::uint32_t> split_from;
};

// Makes the tangents that MikkTSpace would. `corners` has three wedges for each triangle; where one wedge needs
// several tangents, as on the line where UVs are mirrored, some of its corners are changed to new wedges.
Tangents make_tangents(const TangentInput& input, std::span<std::uint32_t> corners);

}  // namespace kiln
