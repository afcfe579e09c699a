#include "player/runtime/sampling.h"

#include <algorithm>

namespace kiln::runtime {
namespace {

// A time, located once among a clip's key times for all of its tracks.
struct Moment {
    Moment(std::span<const float> key_times, float at)
        : times(key_times),
          seconds(at),
          times_passed(static_cast<std::uint32_t>(std::ranges::upper_bound(times, at) - times.begin())) {}

    std::span<const float> times;
    float seconds;
    std::uint32_t times_passed;
};

struct KeyPair {
    Float3 before{};
    Float3 after{};
    float fraction = 0;
};

KeyPair keys_at(const pack::TrackView& track, const Moment& moment) {
    const std::uint32_t after = track.keys_before(moment.times_passed);
    if (after == 0 || after == track.size()) {
        const Float3 nearest = track.value(after == 0 ? 0 : after - 1);
        return {nearest, nearest, 0};
    }
    const float start = moment.times[track.time_index(after - 1)];
    const float length = moment.times[track.time_index(after)] - start;
    return {track.value(after - 1), track.value(after), length > 0 ? (moment.seconds - start) / length : 0};
}

Float3 vector_at(const pack::TrackView& track, const Moment& moment) {
    const KeyPair keys = keys_at(track, moment);
    return mix(keys.before, keys.after, keys.fraction);
}

Rotation rotation_at(const pack::TrackView& track, const Moment& moment, const Rotation& rest) {
    const KeyPair keys = keys_at(track, moment);
    const Rotation before = decode_rotation(rest, keys.before);
    return keys.fraction == 0 ? before : slerp(before, decode_rotation(rest, keys.after), keys.fraction);
}

FrameMix frames_at(const pack::TrackView& track, const Moment& moment, std::uint32_t frame_count) {
    const auto frame = [&](double value) {
        return value > 0 ? static_cast<std::uint32_t>(std::min<double>(value, frame_count - 1)) : 0;
    };
    const KeyPair keys = keys_at(track, moment);
    return {{frame(keys.before[0]), frame(keys.after[0])}, {1 - keys.fraction, keys.fraction}};
}

// Where a clip is: at `now`, or that fraction of the way from its last frame back to `loop_start`.
struct ClipPlace {
    Moment now;
    Moment loop_start;
    float closing;
};

ClipPlace locate(const pack::ModelView& model, const pack::Clip& clip, float seconds) {
    const std::span<const float> times = slice(model.animation.key_times, clip.times);
    const float closing = clip.closes_loop ? std::clamp((seconds - duration(clip)) * clip.frame_rate, 0.0F, 1.0F) : 0;
    return {{times, closing > 0 ? duration(clip) : seconds}, {times, frame_time(clip, clip.loop_start)}, closing};
}

void apply_node_track(const pack::TrackView& keys, pack::TrackKind kind, const ClipPlace& place, const pack::Node& rest,
                      NodePose& node) {
    if (kind == pack::TrackKind::rotation) {
        node.rotation = rotation_at(keys, place.now, rest.rotation);
        if (place.closing == 0) return;
        node.rotation = slerp(node.rotation, rotation_at(keys, place.loop_start, rest.rotation), place.closing);
    } else {
        Float3& vector = kind == pack::TrackKind::translation ? node.translation : node.scale;
        vector = vector_at(keys, place.now);
        if (place.closing > 0) vector = mix(vector, vector_at(keys, place.loop_start), place.closing);
    }
}

void apply_frame_tracks(const pack::ModelView& model, const pack::Clip& clip, std::span<const pack::Track> tracks,
                        const ClipPlace& place, Pose& pose) {
    for (std::size_t i = 0; i < model.meshes.size(); ++i) {
        const pack::Mesh& mesh = model.meshes[i].info;
        const auto track = std::ranges::lower_bound(tracks, mesh.frame_track, {}, &pack::Track::target);
        if (mesh.frame_count == 0 || track == tracks.end() || track->target() != mesh.frame_track) continue;
        const pack::TrackView keys(model.animation, clip, *track);
        FrameMix& frames = pose.meshes[i];
        frames = frames_at(keys, place.now, mesh.frame_count);
        if (place.closing == 0) continue;
        frames = blend_frames(frames, frames_at(keys, place.loop_start, mesh.frame_count), place.closing);
    }
}

}  // namespace

Rotation decode_rotation(const Rotation& rest, const Float3& value) {
    const float factor = 2 / (1 + dot(value, value));
    return multiply(rest, Rotation{value[0] * factor, value[1] * factor, value[2] * factor, factor - 1});
}

void apply_clip(const pack::ModelView& model, const pack::Clip& clip, float seconds, Pose& pose,
                const pack::NodeSet* only) {
    const pack::ClipTables& tables = model.animation;
    const auto wanted = [&](std::uint32_t node) {
        return !only || std::ranges::binary_search(slice(tables.node_lists, only->nodes), node);
    };
    for (const std::uint32_t node : slice(tables.node_lists, clip.nodes)) {
        const pack::Node& rest = model.nodes[node];
        if (wanted(node)) pose.nodes[node] = {rest.translation, rest.rotation, rest.scale, true, pose.nodes[node].turn};
    }
    const ClipPlace place = locate(model, clip, seconds);
    std::span<const pack::Track> tracks = slice(tables.tracks, clip.tracks);
    for (; !tracks.empty() && tracks[0].kind() != pack::TrackKind::frames; tracks = tracks.subspan(1)) {
        const pack::Track& track = tracks[0];
        if (!wanted(track.target())) continue;
        apply_node_track({tables, clip, track}, track.kind(), place, model.nodes[track.target()],
                         pose.nodes[track.target()]);
    }
    if (!only && !tracks.empty()) apply_frame_tracks(model, clip, tracks, place, pose);
}

}  // namespace kiln::runtime
