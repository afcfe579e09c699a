#include <algorithm>

#include "formats/scene/scene_pose.h"
#include "formats/scene/transform.h"
#include "importers/assimp/worker/convert.h"

namespace kiln::assimp {
namespace {

// Direct3D's default is 4800, but exporters that state no rate often count frames.
double ticks_per_second(const aiAnimation& animation) {
    if (animation.mTicksPerSecond > 0) return animation.mTicksPerSecond;
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
        if (channel->mNumRotationKeys > 1 && channel->mRotationKeys[1].mTime - channel->mRotationKeys[0].mTime < 40)
            return 30;
    }
    return 4800;
}

float to_seconds(double ticks, double rate) {
    return static_cast<float>(std::clamp(ticks / rate, -1e30, 1e30));
}

template <class Value, class Key, class Convert>
Keys<Value> to_keys(const Key* first, unsigned count, double rate, Convert convert) {
    std::vector<Key> sorted(first, first + count);
    std::ranges::stable_sort(sorted, {}, &Key::mTime);
    Keys<Value> keys;
    for (const Key& key : sorted) keys.add(to_seconds(key.mTime, rate), convert(key.mValue));
    return keys;
}

NodeTrack to_node_track(const aiNodeAnim& channel, double rate) {
    const auto to_rotation = [](const aiQuaternion& turn) { return unit_rotation({turn.w, turn.x, turn.y, turn.z}); };
    return {0, to_keys<Vec3>(channel.mPositionKeys, channel.mNumPositionKeys, rate, to_vector),
            to_keys<Quat>(channel.mRotationKeys, channel.mNumRotationKeys, rate, to_rotation),
            to_keys<Vec3>(channel.mScalingKeys, channel.mNumScalingKeys, rate, to_vector)};
}

// For an FBX take that states no start and moves no node, Assimp's times begin near -1e10, too far out for a float.
double morph_start(const aiAnimation& animation) {
    double start = 0;
    for (const aiMeshMorphAnim* channel : std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
        if (animation.mNumChannels == 0 && channel->mNumKeys != 0) start = std::min(start, channel->mKeys[0].mTime);
    }
    return start;
}

// A key lists only the targets that have a key at its time. The others are somewhere between two of theirs.
MorphTrack to_morph_track(const aiMeshMorphAnim& channel, std::uint32_t node, std::size_t targets, double start,
                          double rate) {
    std::vector<Keys<Vec3>> curves(targets);
    MorphTrack track{node};
    for (const aiMeshMorphKey& key : std::span(channel.mKeys, channel.mNumKeys)) {
        track.weights.add(to_seconds(key.mTime - start, rate), std::vector<float>(targets));
        for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
            if (key.mValues[i] >= targets) continue;
            curves[key.mValues[i]].add(track.weights.times.back(), Vec3(static_cast<float>(key.mWeights[i])));
        }
    }
    for (std::size_t k = 0; k < track.weights.times.size(); ++k) {
        for (std::size_t t = 0; t < targets; ++t) {
            if (!curves[t].empty()) track.weights.values[k][t] = sample(curves[t], track.weights.times[k]).x;
        }
    }
    return track;
}

Motion to_motion(const aiAnimation& animation, const Source& source, const Draft& draft) {
    const double rate = ticks_per_second(animation);
    Motion motion{key_of(animation.mName), rate >= 10 && rate <= 240 ? static_cast<float>(rate) : 0};
    const auto nodes_for = [&](const std::string& key) {
        const std::span<const std::uint32_t> nodes = draft.nodes_named(key);
        if (nodes.empty()) source.diagnostics.dropped(source.whole(), "tracks for nodes that are not in the scene");
        return nodes;
    };
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
        for (const std::uint32_t node : nodes_for(key_of(channel->mNodeName))) {
            motion.node_tracks.emplace_back(to_node_track(*channel, rate)).node = node;
        }
    }
    const double start = morph_start(animation);
    for (const aiMeshMorphAnim* channel : std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
        const std::string key = key_of(channel->mName);  // for FBX it ends in a star and the geometry's number
        for (const std::uint32_t node : nodes_for(source.format == Format::fbx ? key.substr(0, key.rfind('*')) : key)) {
            const std::uint32_t mesh = draft.scene.nodes[node].mesh;
            if (mesh == no_index) continue;
            motion.morph_tracks.push_back(
                to_morph_track(*channel, node, draft.scene.meshes[mesh].frames.size(), start, rate));
        }
    }
    return motion;
}

}  // namespace

void convert_motions(const aiScene& from, const Source& source, Draft& draft) {
    for (const aiAnimation* animation : std::span(from.mAnimations, from.mNumAnimations)) {
        draft.motions.push_back(to_motion(*animation, source, draft));
    }
}

}  // namespace kiln::assimp
