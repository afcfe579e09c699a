#include "cookers/anim/measure_clip.h"

#include <algorithm>

#include "cookers/anim/conversions.h"
#include "formats/base/parallel.h"
#include "formats/scene/scene_pose.h"
#include "player/runtime/sampling.h"

namespace kiln::anim {
namespace {

using pack::Affine;
using runtime::add_scaled;

// A model with just the nodes and this one clip, as the runtime takes it.
class ClipPreview {
public:
    ClipPreview(const Rig& rig, const FittedClip& fitted) : clip_(fitted.info) {
        for (const EncodedTrack& encoded : fitted.tracks) {
            tracks_.push_back({encoded.code(), static_cast<std::uint32_t>(data_.size())});
            data_.insert(data_.end(), encoded.data.begin(), encoded.data.end());
        }
        data_.resize(data_.size() + pack::key_data_padding);
        clip_.times.count = static_cast<std::uint32_t>(fitted.times.size());
        clip_.nodes.count = static_cast<std::uint32_t>(fitted.nodes.size());
        clip_.tracks.count = static_cast<std::uint32_t>(tracks_.size());
        model_.nodes = rig.nodes;
        model_.animation = {
            .tracks = tracks_, .key_times = fitted.times, .key_data = data_, .node_lists = fitted.nodes};
    }
    ClipPreview(const ClipPreview&) = delete;
    ClipPreview& operator=(const ClipPreview&) = delete;

    const pack::ModelView& model() const { return model_; }
    const pack::Clip& clip() const { return clip_; }

private:
    pack::Clip clip_;
    std::vector<pack::Track> tracks_;
    Bytes data_;
    pack::ModelView model_;
};

Affine source_matrix(const NodeTrack& track, const pack::Node& rest, float seconds) {
    return runtime::compose(
        track.translation.empty() ? rest.translation : to_stored(sample(track.translation, seconds)),
        track.rotation.empty() ? rest.rotation : to_stored(sample(track.rotation, seconds)),
        track.scale.empty() ? rest.scale : to_stored(sample(track.scale, seconds)));
}

Affine limb_to_model(const Limb& limb, const Affine& local, std::span<const Affine> limbs) {
    const Affine placed = limb.base == runtime::identity ? local : runtime::multiply(limb.base, local);
    return limb.parent == no_index ? placed : runtime::multiply(limbs[limb.parent], placed);
}

float largest_difference(const Affine& a, const Affine& b, const Bounds& box) {
    const Affine difference = add_scaled(a, b, -1);
    float largest = 0;
    for (unsigned corner = 0; corner < 8; ++corner) {
        const pack::Float3 shift = runtime::transform_point(
            difference, {corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                         corner & 4 ? box.max.z : box.min.z});
        largest = std::max(largest, runtime::dot(shift, shift));
    }
    return std::sqrt(largest);
}

ClipMeasures measure_some(const ClipPreview& preview, std::span<const Limb> limbs, std::span<const float> times) {
    const pack::ModelView& model = preview.model();
    ClipMeasures measures{std::vector<float>(limbs.size())};
    runtime::Pose pose = runtime::rest_pose(model);
    std::vector<Affine> cooked(limbs.size());
    std::vector<Affine> source(limbs.size());
    for (const float seconds : times) {
        runtime::apply_clip(model, preview.clip(), seconds, pose);
        // The frame that closes a loop is the runtime's own, with no source to compare it with.
        const bool has_source = !preview.clip().closes_loop || seconds <= runtime::duration(preview.clip());
        for (std::size_t i = 0; i < limbs.size(); ++i) {
            const Limb& limb = limbs[i];
            const runtime::NodePose& node = pose.nodes[limb.track->node];
            cooked[i] = limb_to_model(limb, runtime::compose(node.translation, node.rotation, node.scale), cooked);
            add_box(measures.visible, limb.visible, cooked[i]);
            measures.reach.add({cooked[i][3], cooked[i][7], cooked[i][11]});
            if (!has_source) continue;
            source[i] = limb_to_model(limb, source_matrix(*limb.track, model.nodes[limb.track->node], seconds), source);
            measures.limb_errors[i] =
                std::max(measures.limb_errors[i], largest_difference(cooked[i], source[i], limb.measured));
        }
    }
    return measures;
}

}  // namespace

ClipMeasures measure_clip(const Rig& rig, const ClipRig& reduced, const FittedClip& fitted,
                          std::span<const float> times) {
    constexpr std::size_t most_tasks = 32;
    constexpr std::size_t least_poses_in_a_task = 20'000;
    const ClipPreview preview(rig, fitted);
    const std::size_t grain =
        std::max(times.size() / most_tasks, least_poses_in_a_task / (reduced.limbs.size() + 1)) + 1;
    std::vector<ClipMeasures> parts((times.size() + grain - 1) / grain);
    parallel_for(times.size(), grain, [&](std::size_t begin, std::size_t end) {
        parts[begin / grain] = measure_some(preview, reduced.limbs, times.subspan(begin, end - begin));
    });
    ClipMeasures all{std::vector<float>(reduced.limbs.size()), reduced.still};
    for (const ClipMeasures& part : parts) {
        std::ranges::transform(all.limb_errors, part.limb_errors, all.limb_errors.begin(), std::ranges::max);
        add_box(all.visible, part.visible);
        add_box(all.reach, part.reach);
    }
    add_box(all.reach, all.visible);
    return all;
}

}  // namespace kiln::anim
