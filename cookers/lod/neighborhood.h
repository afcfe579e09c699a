#pragma once

#include "cookers/lod/work_mesh.h"

namespace kiln::lod {

// An edge at the center.
struct Spoke {
    std::uint32_t point;
    std::uint32_t wedge;  // the center's, in one of the edge's triangles
    std::int32_t flow;    // triangles that run outwards along it, less those that run inwards
    bool seam;            // the center has different charts on its two sides

    bool border() const { return flow != 0; }
};

// What surrounds a point, and the rules for moving it that depend on topology alone.
struct Neighborhood {
    // False if the point has no triangles or too many.
    bool gather(WorkMesh& mesh, std::uint32_t point);

    // Whether collapsing into `target` leaves the topology as it is: it joins no two edges but those of the triangles
    // that it removes, and lays no triangle on another.
    bool keeps_topology(std::uint32_t target, const Fan& target_fan) const;

    std::uint32_t center = 0;
    Fan fan;
    ShortList<Spoke, std::size_t{2} * max_fan> spokes;
    bool one_wedge = true;
    bool on_border = false;
    bool on_seam = false;
};

}  // namespace kiln::lod
