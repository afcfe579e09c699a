#include "importers/assimp/3ds/splines.h"

#include <algorithm>
#include <cmath>

#include "formats/scene/transform.h"

namespace kiln::three_ds {
namespace {

// Keys further apart than this are not sampled at every frame, so that a small file cannot ask for a huge clip.
constexpr std::int64_t most_samples_per_span = 256;

float frames_between(const Key& from, const Key& to) {
    return static_cast<float>(std::int64_t{to.frame} - from.frame);
}

struct Tangents {
    Vec3 in;
    Vec3 out;
};

// steps[k] is the change from key k - 1 to key k. An end key takes its one neighbor for both.
Tangents tangents_at(const Track& track, const std::vector<Vec3>& steps, std::size_t k) {
    const Key& key = track[k];
    const Vec3 before = steps[std::max<std::size_t>(k, 1)] * (1 + key.bias);
    const Vec3 after = steps[std::min(k + 1, track.size() - 1)] * (1 - key.bias);
    float share_in = 1;  // evens out the speed where the two spans differ in length
    if (k > 0 && k + 1 < track.size()) {
        share_in = 2 * frames_between(track[k - 1], key) / frames_between(track[k - 1], track[k + 1]);
        share_in = glm::mix(share_in, 1.0F, std::abs(key.continuity));
    }
    const float slack = (1 - key.tension) / 2;
    const float more = 1 + key.continuity;
    const float less = 1 - key.continuity;
    return {(before * less + after * more) * slack * share_in, (before * more + after * less) * slack * (2 - share_in)};
}

// Speeds up evenly over the first `start` of the span, and slows evenly over the last `stop`.
float eased(float t, float start, float stop) {
    const float total = std::max(1.0F, start + stop);
    start /= total;
    stop /= total;
    const float speed = 2 / (2 - start - stop);
    if (t < start) return speed * t * t / (2 * start);
    if (t <= 1 - stop) return speed * (t - start / 2);
    return 1 - speed * (1 - t) * (1 - t) / (2 * stop);
}

// `advance(value, change)` applies a change to the value at a key. Rotations follow the same curve as vectors, in
// terms of axis times angle, which keeps a step of several turns whole.
template <class Value, class Advance>
Keys<Value> sample_spline(const Track& track, const std::vector<Vec3>& steps, std::int32_t first_frame, Value value,
                          Advance advance) {
    Keys<Value> keys;
    if (std::all_of(steps.begin() + 1, steps.end(), [](Vec3 step) { return step == Vec3(0); })) return keys;
    const auto seconds = [&](double frame) { return static_cast<float>((frame - first_frame) / frames_per_second); };
    for (std::size_t k = 0; k + 1 < track.size(); ++k) {
        const Vec3 out = tangents_at(track, steps, k).out;
        const Vec3 in = tangents_at(track, steps, k + 1).in;
        const std::int64_t span = std::int64_t{track[k + 1].frame} - track[k].frame;
        // Keys blend along the shorter arc, so a fast spin needs samples between its frames.
        const float quarter_turns = std::is_same_v<Value, Quat> ? glm::length(steps[k + 1]) / 1.5F : 0;
        std::int64_t count = span;
        while (static_cast<float>(count) < quarter_turns && count < most_samples_per_span) count *= 2;
        count = std::min(count, most_samples_per_span);
        for (std::int64_t i = 0; i < count; ++i) {
            const double part = static_cast<double>(i) / static_cast<double>(count);
            const float t = eased(static_cast<float>(part), std::clamp(track[k].ease_from, 0.0F, 1.0F),
                                  std::clamp(track[k + 1].ease_to, 0.0F, 1.0F));
            const Vec3 change = steps[k + 1] * (t * t * (3 - 2 * t)) + (out * (1 - t) - in * t) * (t * (1 - t));
            keys.add(seconds(track[k].frame + part * static_cast<double>(span)), advance(value, change));
        }
        value = advance(value, steps[k + 1]);
    }
    keys.add(seconds(track.back().frame), value);
    return keys;
}

}  // namespace

Quat rotation_step(Vec3 value) {
    return rotation_about(value, glm::length(glm::dvec3(value)));
}

Keys<Vec3> sample_vectors(const Track& track, std::int32_t first_frame) {
    if (track.empty()) return {};
    std::vector<Vec3> steps{Vec3(0)};
    for (std::size_t k = 1; k < track.size(); ++k) steps.push_back(track[k].value - track[k - 1].value);
    return sample_spline(track, steps, first_frame, track[0].value, std::plus<>());
}

Keys<Quat> sample_rotations(const Track& track, std::int32_t first_frame) {
    if (track.empty()) return {};
    std::vector<Vec3> steps;
    for (const Key& key : track) steps.push_back(key.value);
    // A step turns in the parent's axes, so it multiplies on the left.
    return sample_spline(track, steps, first_frame, rotation_step(track[0].value),
                         [](Quat from, Vec3 change) { return unit_rotation(rotation_step(change) * from); });
}

}  // namespace kiln::three_ds
