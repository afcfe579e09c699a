#include "importers/ice/clip_builder.h"

#include <algorithm>

#include "formats/base/input_limits.h"
#include "formats/scene/scene_pose.h"

namespace kiln::ice {
namespace {

// `tracks` are sorted by node, and have keys for all three parts.
Mat4 world_at(const Scene& scene, const std::vector<NodeTrack>& tracks, std::uint32_t node, float seconds,
              const Location& source) {
    Mat4 world(1);
    for (std::size_t depth = 1; node != no_index; node = scene.nodes[node].parent, ++depth) {
        check_limit(Limit::nesting, depth, source);
        const auto track = std::ranges::lower_bound(tracks, node, {}, &NodeTrack::node);
        const bool moves = track != tracks.end() && track->node == node;
        world = (moves ? to_matrix({sample(track->translation, seconds), sample(track->rotation, seconds),
                                    sample(track->scale, seconds)})
                       : scene.nodes[node].transform) *
                world;
    }
    return world;
}

}  // namespace

float ClipBuilder::time_of(std::size_t sample, std::uint32_t spacing) {
    const auto frame = static_cast<std::uint32_t>(sample * spacing);
    clip_.frame_count = std::max(clip_.frame_count, frame + 1);
    return static_cast<float>(frame) / clip_.frame_rate;
}

void ClipBuilder::move_node(std::uint32_t node, std::vector<Transform> samples, std::uint32_t spacing, bool local) {
    moves_.insert_or_assign(node, Move{std::move(samples), spacing, local});
}

void ClipBuilder::play_frames(std::uint32_t mesh, std::size_t count, std::uint32_t spacing) {
    MeshTrack& track = clip_.mesh_tracks.emplace_back(MeshTrack{mesh});
    for (std::uint32_t frame = 0; frame < count; ++frame) track.frames.add(time_of(frame, spacing), frame);
}

Clip ClipBuilder::finish(const Scene& scene, const Location& source) {
    for (const auto& [node, move] : moves_) {
        const std::uint32_t parent = scene.nodes[node].parent;
        NodeTrack track{node};
        for (std::size_t i = 0; i < move.samples.size(); ++i) {
            const float seconds = time_of(i, move.spacing);
            Transform local = move.samples[i];
            if (!move.local && parent != no_index) {
                const Mat4 above = world_at(scene, clip_.node_tracks, parent, seconds, source);
                local = decompose(affine_inverse(above).value_or(Mat4(1)) * to_matrix(local));
            }
            track.translation.add(seconds, local.translation);
            track.rotation.add(seconds, local.rotation);
            track.scale.add(seconds, local.scale);
        }
        clip_.node_tracks.push_back(std::move(track));
    }
    return std::move(clip_);
}

}  // namespace kiln::ice
