#include <cmath>

#include "formats/scene/transform.h"
#include "importers/assimp/worker/gltf_document.h"

namespace kiln::assimp {
namespace {

// Values of any width, to be blended linearly.
using Curve = Keys<std::vector<float>>;

struct GltfSampler {
    std::vector<float> times;
    std::vector<float> outputs;
    std::size_t width = 0;

    std::vector<float> output(std::size_t index) const {
        const float* first = outputs.data() + index * width;
        return {first, first + width};
    }
};

// A cubic key holds its incoming tangent, its value and its outgoing tangent.
void add_cubic_span(const GltfSampler& sampler, std::size_t key, Curve& curve) {
    constexpr float samples_per_second = 60;
    const float start = sampler.times[key];
    const float span = sampler.times[key + 1] - start;
    const auto steps = static_cast<int>(std::lround(std::clamp(span * samples_per_second, 1.0F, 600.0F)));
    for (int step = 1; step < steps; ++step) {
        const float t = static_cast<float>(step) / static_cast<float>(steps);
        std::vector<float> value(sampler.width);
        for (std::size_t c = 0; c < sampler.width; ++c) {
            const auto part = [&](std::size_t offset) {
                return sampler.outputs[(3 * key + offset) * sampler.width + c];
            };
            value[c] = glm::mix(part(1), part(4), t * t * (3 - 2 * t)) +
                       span * t * (1 - t) * (part(2) * (1 - t) - part(3) * t);
        }
        curve.add(start + span * t, std::move(value));
    }
}

// `width` is 0 for morph weights, of which there may be any number.
Curve read_curve(const GltfDocument& document, const Json& json, std::size_t width, const Source& source) {
    GltfSampler sampler{document.numbers(json.at("input")), document.numbers(json.at("output"))};
    const std::string interpolation = json.value("interpolation", "LINEAR");
    const bool cubic = interpolation == "CUBICSPLINE";
    const std::size_t outputs = sampler.times.size() * (cubic ? 3 : 1);
    if (outputs == 0) return {};
    sampler.width = width != 0 ? width : sampler.outputs.size() / outputs;
    const auto is_finite = [](float number) { return std::isfinite(number); };
    if (sampler.outputs.size() != outputs * sampler.width || !std::ranges::all_of(sampler.times, is_finite) ||
        !std::ranges::all_of(sampler.outputs, is_finite)) {
        fail(source.whole(), "bad-model", "the values in accessor {} do not fit the times in accessor {}",
             json["output"].dump(), json["input"].dump());
    }
    Curve curve;
    for (std::size_t key = 0; key < sampler.times.size(); ++key) {
        if (key > 0 && cubic) add_cubic_span(sampler, key - 1, curve);
        if (key > 0 && interpolation == "STEP") curve.add(sampler.times[key], curve.values.back());
        curve.add(sampler.times[key], sampler.output(cubic ? 3 * key + 1 : key));
    }
    return curve;
}

void add_to_track(const std::string& path, const Curve& curve, NodeTrack& track) {
    if (path == "rotation") {
        track.rotation = {curve.times};
        for (const auto& q : curve.values) track.rotation.values.push_back(unit_rotation({q[3], q[0], q[1], q[2]}));
    } else {
        Keys<Vec3>& keys = path == "scale" ? track.scale : track.translation;
        keys = {curve.times};
        for (const auto& v : curve.values) keys.values.emplace_back(v[0], v[1], v[2]);
    }
}

// A matrix does not say which axis mirrors, so such a node's still part must be spelled out beside its moving one.
void complete_mirrored_track(const Json& node, NodeTrack& track) {
    const auto scale = node.value("scale", std::array{1.0F, 1.0F, 1.0F});
    const auto turn = node.value("rotation", std::array{0.0F, 0.0F, 0.0F, 1.0F});
    if (std::ranges::min(scale) > 0 || track.rotation.empty() == track.scale.empty()) return;
    if (track.scale.empty()) track.scale.add(0, {scale[0], scale[1], scale[2]});
    if (track.rotation.empty()) track.rotation.add(0, {turn[3], turn[0], turn[1], turn[2]});
}

Motion read_motion(const GltfDocument& document, const Json& animation, const Source& source, const Draft& draft) {
    Motion motion{animation.value("name", "")};
    std::map<std::size_t, NodeTrack> tracks;  // by the file's node
    for (const Json& channel : member(animation, "channels")) {
        const Json& target = channel.at("target");
        const std::string path = target.at("path");
        const std::size_t width = path == "rotation" ? 4 : path == "translation" || path == "scale" ? 3 : 0;
        const std::size_t node = target.value("node", no_index);
        const std::span<const std::uint32_t> shown = draft.nodes_named(gltf_node_key(node));
        if (shown.empty() || (width == 0 && path != "weights")) {
            source.diagnostics.dropped(source.whole(), "tracks that move no node of the scene");
            continue;
        }
        const Curve curve =
            read_curve(document, animation.at("samplers").at(channel.at("sampler").get<std::size_t>()), width, source);
        if (width == 0) {
            for (const std::uint32_t each : shown) motion.morph_tracks.push_back({each, curve});
        } else {
            add_to_track(path, curve, tracks[node]);
        }
    }
    for (auto& [node, track] : tracks) {
        complete_mirrored_track(document.item("nodes", node), track);
        for (const std::uint32_t each : draft.nodes_named(gltf_node_key(node)))
            motion.node_tracks.emplace_back(track).node = each;
    }
    return motion;
}

}  // namespace

void read_gltf_motions(const GltfDocument& document, const Source& source, Draft& draft) {
    for (const Json& animation : member(document.json, "animations")) {
        draft.motions.push_back(read_motion(document, animation, source, draft));
    }
}

}  // namespace kiln::assimp
