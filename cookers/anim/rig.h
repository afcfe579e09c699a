#pragma once

#include "formats/pack/model_layout.h"
#include "formats/scene/scene.h"

// A skinned vertex is a weighted mean of the places to which its joints take it. So it is never further out of place
// than the worst of those, and each of them is never further out than the worst corner of a box round the vertices of
// that joint. Measuring the corners therefore covers every vertex, whichever weights and levels of detail are kept.
namespace kiln::anim {

// Boxes round the points of one mesh that one node moves, in that node's space.
struct Hull {
    std::uint32_t mesh = 0;
    Bounds all;                   // in any frame, hidden or not
    std::vector<Bounds> visible;  // in each of the mesh's frames, then at rest
};

// What cooking any of a model's clips needs to know of it.
struct Rig {
    std::vector<pack::Node> nodes;  // with just their parents and their transforms
    std::vector<Hull> hulls;
    std::vector<std::vector<std::uint32_t>> node_hulls;  // instances share theirs
    float size = 1;                                      // the longest side of the bounds at rest
};

Rig make_rig(const Scene& scene);

// A node that a clip drives, with everything below it that only follows.
struct Limb {
    const NodeTrack* track = nullptr;
    std::uint32_t parent = no_index;  // the nearest limb above it
    pack::Affine base{};              // from its parent node's space to that limb's, or to the model's
    Bounds measured;                  // in its own space; never empty
    Bounds visible;
};

// Leaving out the nodes that a clip does not drive keeps its cost apart from the size of the model.
struct ClipRig {
    std::vector<Limb> limbs;  // in the order of their nodes
    Bounds still;             // round what is visible and on no limb
};

ClipRig reduce_rig(const Rig& rig, const Clip& clip);

}  // namespace kiln::anim
