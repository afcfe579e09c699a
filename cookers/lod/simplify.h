#pragma once

#include <span>
#include <vector>

#include "cookers/lod/lod_options.h"
#include "formats/scene/vectors.h"

namespace kiln {

// A whole model as one mesh. A wedge is a point with one set of attributes, in one group: a GPU vertex.
// Only shared points join triangles, so the caller welds points that always move together.
struct SimplifyInput {
    std::span<const Vec3> points;              // finite, in model space, at rest
    std::span<const std::vector<Vec3>> poses;  // each parallel to `points`; time grows with their number, so about 8

    std::span<const std::uint32_t> wedge_points;
    // The rest have an entry for each wedge, or are empty.
    std::span<const std::uint32_t> wedge_groups;  // a number for each pair of material and part; a triangle is in one
    std::span<const Vec3> normals;                // unit length
    std::span<const Vec4> tangents;               // only the signs matter
    std::span<const Vec2> uv0;
    std::span<const Vec2> uv1;
    std::span<const Vec4> colors;

    std::span<const std::uint32_t> corners;       // three wedges for each triangle; any topology
    std::span<const std::uint32_t> group_copies;  // how often each group counts towards a level's size; empty for once
    // For each group; empty if each has its own. A part may vanish from a coarse level, but a material may not.
    std::span<const std::uint32_t> group_materials;
};

struct LodLevel {
    std::vector<std::uint32_t> corners;  // three wedges for each triangle
    std::vector<std::uint32_t> sources;  // for each triangle, the input triangle that it began as; ascending
    float error = 0;                     // model units; never smaller than at a finer level
    float distance = 0;                  // as pack::Level::distance; never smaller than at a finer level
};

// Where a wedge goes as its last level morphs into the next. All the wedges of one point go to one point.
struct MorphTarget {
    // A wedge of the next level; or, where a whole piece shrinks to a point and vanishes, one that has the same last
    // level and stays where it is. Wedges of the coarsest level, and unused ones, are their own targets.
    std::uint32_t wedge = 0;
    bool position_only = false;  // as pack::morph_position_only; only then may the target be in another group
};

// Every collapse, in order. After the first n, a triangle is there if removed_by >= n, and each of its corners has
// followed `successors` for as long as replaced_by < n.
struct CollapseHistory {
    std::vector<float> errors;               // for each collapse, once it is done; never falling
    std::vector<std::uint32_t> removed_by;   // for each triangle a collapse, or no_index
    std::vector<std::uint32_t> replaced_by;  // for each wedge a collapse, or no_index
    std::vector<std::uint32_t> successors;   // for each wedge that is replaced, a wedge of the same group
};

struct LodChain {
    // Levels 1 and up, each smaller than the one before and none empty. Level 0 is the input, and is not repeated here.
    // There are fewer than were asked for if the mesh can shrink no further.
    std::vector<LodLevel> coarser_levels;
    // For each wedge, the coarsest level that uses it (0 if none does). All finer levels use it too.
    std::vector<std::uint8_t> last_levels;
    std::vector<MorphTarget> morph_targets;  // for each wedge; empty without LodOptions::geomorph
    CollapseHistory history;                 // empty without LodOptions::progressive
};

// Simplifies by half-edge collapses, which make no new wedge, and cuts the sequence into levels.
LodChain simplify(const SimplifyInput& input, const LodOptions& options);

// Appends every wedge that the triangle has at any moment of its life.
void append_wedges_over_life(const CollapseHistory& history, std::span<const std::uint32_t> corners,
                             std::uint32_t triangle, std::vector<std::uint32_t>& wedges);

}  // namespace kiln
