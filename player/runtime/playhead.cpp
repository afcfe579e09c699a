#include "player/runtime/playhead.h"

#include <algorithm>
#include <cmath>

namespace kiln::runtime {
namespace {

// Steps that add up to a frame's time reach that frame, in spite of rounding.
constexpr double frame_slack = 1e-4;

std::size_t first_event_from(std::span<const pack::Event> events, double frame) {
    const auto before = [&](const pack::Event& event) { return event.frame < frame; };
    return static_cast<std::size_t>(std::ranges::partition_point(events, before) - events.begin());
}

// The laps that are over at `frames` from the start. One that ends just then is not.
double laps_done(double frames, double loop_start, double lap_frames) {
    return lap_frames > 0 ? std::max(0.0, std::ceil((frames - frame_slack - loop_start) / lap_frames) - 1) : 0;
}

}  // namespace

Playhead::Playhead(const pack::ModelView& model, const pack::Clip& clip, Looping looping)
    : clip_(&clip), events_(slice(model.animation.events, clip.events)) {
    if (looping == Looping::always || (looping == Looping::as_authored && clip.loops)) {
        lap_frames_ = clip.frame_count - clip.loop_start - (clip.closes_loop ? 0 : 1);
    }
}

float Playhead::time() const {
    const double end = lap_frames_ > 0 ? clip_->loop_start + lap_frames_ : clip_->frame_count - 1;
    const double frames = frames_elapsed() - laps_done(frames_elapsed(), clip_->loop_start, lap_frames_) * lap_frames_;
    return static_cast<float>(std::clamp(frames, 0.0, end)) / clip_->frame_rate;
}

bool Playhead::finished() const {
    return lap_frames_ == 0 && frames_elapsed() + frame_slack >= clip_->frame_count - 1;
}

void Playhead::advance(double seconds) {
    if (seconds > 0) elapsed_ += seconds;
}

void Playhead::seek(double seconds) {
    elapsed_ = std::max(0.0, seconds);
    event_lap_ = laps_done(frames_elapsed(), clip_->loop_start, lap_frames_);
    event_index_ = first_event_from(events_, frames_elapsed() - event_lap_ * lap_frames_ - frame_slack);
}

const pack::Event* Playhead::next_event() {
    if (event_index_ == events_.size() && lap_frames_ > 0) {
        event_index_ = first_event_from(events_, clip_->loop_start);
        event_lap_ += 1;
    }
    if (event_index_ == events_.size()) return nullptr;
    const double due = events_[event_index_].frame + event_lap_ * lap_frames_;
    return due <= frames_elapsed() + frame_slack ? &events_[event_index_++] : nullptr;
}

}  // namespace kiln::runtime
