#include "player/runtime/animator.h"

#include <algorithm>

#include "player/runtime/sampling.h"

namespace kiln::runtime {
namespace {

// A fade may be interrupted this often before the oldest clip is cut off.
constexpr std::size_t most_fades = 8;

}  // namespace

Animator::Animator(const pack::ModelView& model, const pack::NodeSet* only)
    : model_(&model), only_(only), underneath_(rest_pose(model)), incoming_(underneath_) {
    fades_.reserve(most_fades);
    fades_.emplace_back();
}

void Animator::play(const pack::Clip& clip, const PlayOptions& options) {
    Playhead playhead(*model_, clip, options.looping);
    playhead.seek(options.start_seconds);
    begin({playhead, options.fade_seconds});
}

void Animator::stop(double fade_seconds) {
    begin({std::nullopt, fade_seconds});
}

void Animator::begin(const Fade& fade) {
    if (fades_.size() == most_fades) fades_.erase(fades_.begin());
    fades_.push_back(fade);
    advance(0);
}

void Animator::advance(double seconds) {
    auto last_complete = fades_.begin();
    for (auto fade = fades_.begin(); fade != fades_.end(); ++fade) {
        if (fade->playhead) fade->playhead->advance(seconds);
        fade->elapsed += std::max(0.0, seconds);
        if (fade->elapsed >= fade->length) last_complete = fade;
    }
    fades_.erase(fades_.begin(), last_complete);
}

Playhead* Animator::playhead() {
    std::optional<Playhead>& newest = fades_.back().playhead;
    return newest ? &*newest : nullptr;
}

const Playhead* Animator::playhead() const {
    const std::optional<Playhead>& newest = fades_.back().playhead;
    return newest ? &*newest : nullptr;
}

bool Animator::moving() const {
    return fades_.size() > 1 || (playhead() && !playhead()->finished());
}

const pack::Event* Animator::next_event() {
    return playhead() ? playhead()->next_event() : nullptr;
}

void Animator::apply_one(const Fade& fade, Pose& pose) const {
    if (fade.playhead) apply_clip(*model_, fade.playhead->clip(), fade.playhead->time(), pose, only_);
}

void Animator::apply(Pose& pose) {
    if (fades_.size() > 1) underneath_ = pose;
    apply_one(fades_[0], pose);
    for (const Fade& fade : std::span(fades_).subspan(1)) {
        incoming_ = underneath_;
        apply_one(fade, incoming_);
        blend_pose(incoming_, static_cast<float>(fade.elapsed / fade.length), pose);
    }
}

}  // namespace kiln::runtime
