#pragma once

#include <optional>

#include "player/runtime/playhead.h"
#include "player/runtime/pose.h"

namespace kiln::runtime {

struct PlayOptions {
    double fade_seconds = 0;  // how long the change from what is playing takes
    Looping looping = Looping::as_authored;
    double start_seconds = 0;
};

// Plays one clip at a time, and cross-fades from each to the next. For legs and torso, apply two animators to one pose.
// It allocates only when it is made. The model must outlive it.
class Animator {
public:
    // With `only`, it moves just the nodes of that set.
    explicit Animator(const pack::ModelView& model, const pack::NodeSet* only = nullptr);

    void play(const pack::Clip& clip, const PlayOptions& options = {});
    // Fades back to whatever the pose holds before apply().
    void stop(double fade_seconds = 0);
    void advance(double seconds);

    // Of the clip played last; null if there is none, or after stop().
    Playhead* playhead();
    const Playhead* playhead() const;
    // False once a fade is over and the clip has finished, or if there is none.
    bool moving() const;
    // As Playhead::next_event. A clip that is fading out gives none, so collect them before the next play().
    const pack::Event* next_event();

    // Changes only what the clips drive.
    void apply(Pose& pose);

private:
    struct Fade {
        std::optional<Playhead> playhead;
        double length = 0;
        double elapsed = 0;
    };

    void begin(const Fade& fade);
    void apply_one(const Fade& fade, Pose& pose) const;

    const pack::ModelView* model_;
    const pack::NodeSet* only_;
    std::vector<Fade> fades_;  // oldest first and never empty; each fades in over all before it
    Pose underneath_;
    Pose incoming_;
};

}  // namespace kiln::runtime
