#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/export/gltf/parts.h"
#include "player/runtime/sampling.h"

namespace kiln::gltf {
namespace {

struct TrackKeys {
    std::vector<float> times;
    std::vector<pack::Float3> values;
};

// glTF's times must rise, so a jump takes a moment; and its clips have no length but that of their keys.
TrackKeys read_track_keys(const pack::ClipTables& tables, const pack::Clip& clip, const pack::Track& track) {
    constexpr float moment = 1e-5F;
    const pack::TrackView view(tables, clip, track);
    TrackKeys keys;
    for (std::uint32_t key = 0; key < view.size(); ++key) {
        const float stored = view.size() == 1 ? 0 : tables.key_times[clip.times.first + view.time_index(key)];
        const float earliest = key == 0 ? 0 : keys.times.back() + moment * std::max(1.0F, keys.times.back());
        keys.times.push_back(std::max(stored, earliest));
        keys.values.push_back(view.value(key));
    }
    if (keys.times.back() < runtime::duration(clip)) {
        keys.times.push_back(runtime::duration(clip));
        keys.values.push_back(keys.values.back());
    }
    return keys;
}

class AnimationWriter {
public:
    AnimationWriter(const pack::ModelView& model, const Hierarchy& hierarchy, std::span<const MorphedNode> morphed,
                    Document& document)
        : model_(model), hierarchy_(hierarchy), morphed_(morphed), document_(document) {}

    void add(const pack::Clip& clip) {
        for (const pack::Track& track : pack::slice(model_.animation.tracks, clip.tracks)) {
            const TrackKeys keys = read_track_keys(model_.animation, clip, track);
            track.kind() == pack::TrackKind::frames ? add_frames(track.target(), keys)
                                                    : add_node_track(track.target(), track.kind(), keys);
        }
        if (channels_.empty() && !model_.nodes.empty()) add_still_channel(clip);
        if (channels_.empty()) return;
        Json animation = Json::object({{"name", model_.text(clip.name)},
                                       {"channels", Json::array(std::exchange(channels_, {}))},
                                       {"samplers", Json::array(std::exchange(samplers_, {}))},
                                       {"extras", describe_extras(clip)}});
        document_.add("animations", std::move(animation));
    }

private:
    void add_channel(std::uint32_t node, const char* path, std::span<const float> times, std::span<const float> values,
                     std::size_t components) {
        channels_.push_back(
            Json::object({{"sampler", samplers_.size()}, {"target", Json::object({{"node", node}, {"path", path}})}}));
        samplers_.push_back(Json::object({{"input", document_.add_floats(times, 1, DataUse::times)},
                                          {"output", document_.add_floats(values, components)}}));
    }

    void add_node_track(std::uint32_t index, pack::TrackKind kind, const TrackKeys& keys) {
        const pack::Node& node = model_.nodes[index];
        std::vector<float> values;
        runtime::Rotation previous = node.rotation;
        for (pack::Float3 value : keys.values) {
            if (kind == pack::TrackKind::rotation) {
                const runtime::Rotation rotation = runtime::normalize(runtime::decode_rotation(node.rotation, value));
                previous = runtime::add_scaled({}, rotation, runtime::dot(rotation, previous) < 0 ? -1 : 1);
                values.insert(values.end(), previous.begin(), previous.end());
                continue;
            }
            if (kind == pack::TrackKind::translation && node.parent != pack::none)
                value = runtime::add_scaled(value, hierarchy_.shifts[node.parent], -1);
            values.insert(values.end(), value.begin(), value.end());
        }
        constexpr std::array paths = {"translation", "rotation", "scale"};
        add_channel(index, paths[static_cast<std::size_t>(kind)], keys.times, values,
                    values.size() / keys.times.size());
    }

    // At each key, one morph target has all the weight.
    void add_frames(std::uint32_t frame_track, const TrackKeys& keys) {
        for (const MorphedNode& shown : morphed_) {
            if (shown.mesh->info.frame_track != frame_track) continue;
            const std::size_t frames = shown.mesh->info.frame_count;
            std::vector<float> weights(keys.times.size() * frames);
            for (std::size_t key = 0; key < keys.times.size(); ++key) {
                weights[key * frames + static_cast<std::size_t>(std::clamp<long>(std::lround(keys.values[key][0]), 0,
                                                                                 static_cast<long>(frames) - 1))] = 1;
            }
            add_channel(shown.node, "weights", keys.times, weights, 1);
        }
    }

    // An animation must have a channel, even if the clip is just the pose at rest.
    void add_still_channel(const pack::Clip& clip) {
        std::vector<float> times{0};
        if (clip.frame_count > 1) times.push_back(runtime::duration(clip));
        const bool was_sheared = hierarchy_.sheared.contains(0);
        const pack::Float3 scale = was_sheared ? pack::Float3{1, 1, 1} : model_.nodes[0].scale;
        add_node_track(0, pack::TrackKind::scale, {times, std::vector(times.size(), scale)});
    }

    Json describe_extras(const pack::Clip& clip) const {
        Json events = Json::array();
        for (const pack::Event& event : pack::slice(model_.animation.events, clip.events)) {
            Json arguments = Json::array();
            for (const pack::Range argument : pack::slice(model_.animation.event_arguments, event.arguments))
                arguments.push(model_.text(argument));
            events.push(Json::object({{"time", runtime::frame_time(clip, event.frame)},
                                      {"name", model_.text(event.name)},
                                      {"arguments", std::move(arguments)}}));
        }
        return Json::object(
            {{"frame_rate", clip.frame_rate}, {"loops", clip.loops != 0}, {"events", std::move(events)}});
    }

    const pack::ModelView& model_;
    const Hierarchy& hierarchy_;
    std::span<const MorphedNode> morphed_;
    Document& document_;
    Json::Array channels_;
    Json::Array samplers_;
};

}  // namespace

void add_animations(const ExportSource& source, const Hierarchy& hierarchy, std::span<const MorphedNode> morphed,
                    Document& document) {
    AnimationWriter writer(source.model, hierarchy, morphed, document);
    for (const pack::Clip& clip : source.model.animation.clips) writer.add(clip);
}

}  // namespace kiln::gltf
