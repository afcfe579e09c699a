#pragma once

#include "importers/assimp/worker/source.h"

namespace kiln::assimp {

struct MorphTrack {
    std::uint32_t node = 0;
    Keys<std::vector<float>> weights;  // one for each target of the node's mesh; absent ones are 0
};

// A clip whose frame rate is not yet chosen, and whose times may start anywhere.
struct Motion {
    std::string name;
    float stated_rate = 0;  // frames a second, if the file says
    std::vector<NodeTrack> node_tracks;
    std::vector<MorphTrack> morph_tracks;
};

// A scene on its way from Assimp. Mesh::frames holds each morph target at full weight, and a mesh that has any is
// shown by just one node.
struct Draft {
    Scene scene;
    std::map<std::string, std::vector<std::uint32_t>> nodes_by_key;  // by Assimp's names
    std::map<std::uint32_t, std::vector<float>> rest_weights;        // by mesh
    std::vector<Motion> motions;

    std::span<const std::uint32_t> nodes_named(const std::string& key) const {
        const auto found = nodes_by_key.find(key);
        return found == nodes_by_key.end() ? std::span<const std::uint32_t>() : found->second;
    }
};

// Assimp gives each pivot and offset of an FBX object a node of its own. This joins them to the object's node wherever
// that changes no pose. It leaves nodes_by_key empty.
void fold_fbx_pivots(Draft& draft);

// Turns motions into clips, and morph targets into vertex frames.
Scene finish_draft(Draft draft, const Source& source);

}  // namespace kiln::assimp
