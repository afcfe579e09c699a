#pragma once

#include "formats/pack/model_view.h"

namespace kiln::runtime {

enum class Looping : std::uint8_t { as_authored, always, never };

// A clock that runs along one clip, looping it and handing out its events. The model's bytes must outlive it.
class Playhead {
public:
    Playhead(const pack::ModelView& model, const pack::Clip& clip, Looping looping = Looping::as_authored);

    const pack::Clip& clip() const { return *clip_; }
    // Seconds since the start, over all laps.
    double elapsed() const { return elapsed_; }
    // What to give apply_clip. The moment at which a lap ends still belongs to that lap.
    float time() const;
    // Never true of a loop.
    bool finished() const;

    // Time only goes forwards: a negative step does nothing.
    void advance(double seconds);
    // Goes to `seconds` from the start, and drops the events that lie before it.
    void seek(double seconds);

    // The next event that has been reached, or null; call it until then. Each comes exactly once a lap and in order,
    // however long or short the steps are.
    const pack::Event* next_event();

private:
    double frames_elapsed() const { return elapsed_ * clip_->frame_rate; }

    const pack::Clip* clip_;
    std::span<const pack::Event> events_;
    double lap_frames_ = 0;  // 0 if it does not loop
    double elapsed_ = 0;
    double event_lap_ = 0;  // the lap and the index of the first event not yet handed out
    std::size_t event_index_ = 0;
};

}  // namespace kiln::runtime
