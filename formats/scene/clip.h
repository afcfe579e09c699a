#pragma once

#include <string>
#include <vector>

#include "formats/scene/vectors.h"

namespace kiln {

// Values at times in seconds, which never fall; a repeated time is a jump. Between keys, vectors are linear and
// rotations take the shorter arc. Outside them the nearest key holds. Importers sample curves into keys.
template <class Value>
struct Keys {
    std::vector<float> times;
    std::vector<Value> values;

    bool empty() const { return times.empty(); }
    void add(float time, Value value) {
        times.push_back(time);
        values.push_back(value);
    }
};

// Each part that has keys replaces that part of decompose(Node::transform).
struct NodeTrack {
    std::uint32_t node = 0;
    Keys<Vec3> translation;
    Keys<Quat> rotation;
    Keys<Vec3> scale;
};

// Blends linearly from one entry of Mesh::frames to the next that the keys name.
struct MeshTrack {
    std::uint32_t mesh = 0;
    Keys<std::uint32_t> frames;
};

struct ClipEvent {
    std::uint32_t frame = 0;  // from 0
    std::string name;
    std::vector<std::string> arguments;
};

// Lasts (frame_count - 1) / frame_rate seconds. Whatever has no track stays at rest.
struct Clip {
    std::string name;
    std::string alias;  // shared by clips that are variants of one action; may be empty
    std::uint32_t frame_count = 1;
    float frame_rate = 30;
    bool loops = true;
    std::uint32_t loop_start = 0;  // the frame to which a loop returns
    // If set, a loop spends one more frame blending from its last frame to loop_start, as Quake 3's do. If not, the
    // last frame repeats the first, as Doom 3's do.
    bool closes_loop = false;
    std::vector<NodeTrack> node_tracks;  // at most one for each node
    std::vector<MeshTrack> mesh_tracks;  // at most one for each mesh
    std::vector<ClipEvent> events;

    float duration() const { return static_cast<float>(frame_count - 1) / frame_rate; }
};

}  // namespace kiln
