#pragma once

#include <functional>

#include "cookers/lod/simplify.h"
#include "cookers/mesh/surface.h"
#include "formats/pack/layout.h"

namespace kiln::meshing {

// The triangles of one part that have one material.
struct SurfaceGroup {
    std::uint32_t material = 0;
    pack::Range bindings;  // one for each instance of the part; none if it is skinned
};

enum class Space : std::uint8_t {
    model,  // rigid parts, moved to where they rest
    local,  // one rigid mesh, drawn once for each of its bindings
    bind,   // skinned
};

// Geometry that shares one space, one quantisation grid and one vertex layout. It becomes one mesh of the pack, or
// several if it must be split for 16-bit indices.
struct Batch {
    Surface surface;                   // the joints of its weights are bindings
    std::vector<SurfaceGroup> groups;  // sorted by material
    Space space = Space::model;
    bool blends = false;  // its vertices name places in a palette: joints, or moving parts
    std::uint32_t frame_track = pack::none;

    // As in LodChain, but numbered within this batch.
    std::vector<LodLevel> coarser_levels;
    std::vector<std::uint8_t> last_levels;
    std::vector<MorphTarget> morph_targets;
    // If every collapse is stored: appends all the wedges that a triangle of level 0 ever has.
    std::function<void(std::uint32_t triangle, std::vector<std::uint32_t>& wedges)> append_life;

    std::size_t level_count() const { return coarser_levels.size() + 1; }
    std::span<const std::uint32_t> corners(std::size_t level) const {
        return level == 0 ? surface.corners : coarser_levels[level - 1].corners;
    }
    std::uint32_t triangle_count(std::size_t level) const {
        return static_cast<std::uint32_t>(corners(level).size() / 3);
    }
    std::uint32_t group_of(std::size_t level, std::size_t triangle) const {
        return surface.wedge_groups[corners(level)[3 * triangle]];
    }
    bool morphs_at(std::size_t level, std::uint32_t wedge) const {
        return !morph_targets.empty() && last_levels[wedge] == level && level + 1 < level_count();
    }

    // Appends the wedges that must be within a triangle's reach: its corners, and whatever they turn into.
    void append_needs(std::size_t level, std::uint32_t triangle, std::vector<std::uint32_t>& wedges) const {
        for (const std::uint32_t wedge : corners(level).subspan(std::size_t{3} * triangle, 3)) {
            wedges.push_back(wedge);
            if (morphs_at(level, wedge)) wedges.push_back(morph_targets[wedge].wedge);
        }
        if (level == 0 && append_life) append_life(triangle, wedges);
    }

    // What moves a wedge of a batch that blends, heaviest first. The result may point to `part`.
    std::span<const Influence> influences(std::uint32_t wedge, Influence& part) const {
        if (space == Space::bind) return surface.weights.of(surface.wedge_points[wedge]);
        part = {groups[surface.wedge_groups[wedge]].bindings.first, 1};
        return {&part, 1};
    }
};

}  // namespace kiln::meshing
