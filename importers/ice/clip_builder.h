#pragma once

#include <map>

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"
#include "formats/scene/transform.h"

namespace kiln::ice {

// Makes a clip from evenly spaced samples, which may be relative to each node's parent or to the world.
class ClipBuilder {
public:
    ClipBuilder(std::string name, float frame_rate) : clip_{.name = std::move(name), .frame_rate = frame_rate} {}

    void move_node(std::uint32_t node, std::vector<Transform> samples, std::uint32_t spacing, bool local);
    // Plays the mesh's frames in order.
    void play_frames(std::uint32_t mesh, std::size_t count, std::uint32_t spacing);

    bool empty() const { return moves_.empty() && clip_.mesh_tracks.empty(); }
    Clip finish(const Scene& scene, const Location& source);

private:
    struct Move {
        std::vector<Transform> samples;
        std::uint32_t spacing;
        bool local;
    };

    float time_of(std::size_t sample, std::uint32_t spacing);

    Clip clip_;
    std::map<std::uint32_t, Move> moves_;  // by node, so that parents come first
};

}  // namespace kiln::ice
