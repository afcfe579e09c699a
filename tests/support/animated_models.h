#pragma once

#include <memory>

#include "cookers/model/cook_model.h"
#include "formats/pack/model_view.h"
#include "player/runtime/pose.h"

namespace kiln::test {

// A scene, cooked, linked and opened.
class PlayableModel {
public:
    explicit PlayableModel(const Scene& scene, const ModelOptions& options = {});

    const pack::ModelView& view() const { return view_; }
    const pack::Clip& clip(std::size_t number = 0) const { return view_.animation.clips[number]; }
    const Bytes& bytes() const { return bytes_; }

    runtime::Pose pose_at(float seconds, std::size_t clip_number = 0) const;
    std::vector<Mat4> world(const runtime::Pose& pose) const;

private:
    Bytes bytes_;
    std::unique_ptr<pack::Reader> reader_;
    pack::ModelView view_;
};

// A closed tube along +Y, one unit for each joint of a chain, with smooth weights. Node 0 shows it, and node i + 1 is
// joint i.
Scene skinned_tube(std::uint32_t joints, std::uint32_t sides = 6, std::uint32_t rings_for_each_joint = 2);

// Swings every joint about all its axes, smoothly and by seeded amounts, with a key at each frame.
Clip swaying_clip(const Scene& tube, std::uint32_t frames, unsigned seed);

}  // namespace kiln::test
