#pragma once

#include "player/app/options.h"

namespace kiln::player {

// What a key asks for.
enum class Action : std::uint8_t {
    next_asset,
    previous_asset,
    pause,
    step_forward,
    step_back,
    next_clip,
    previous_clip,
    next_skin,
    switch_skinning,
    finer,
    coarser,
    next_lod_mode,
    reset_view,
};

// One asset on show, with its camera and its clock.
class Stage {
public:
    virtual ~Stage() = default;

    // Drags are in heights of the window, to the right and up.
    virtual void orbit(float right, float up) = 0;
    virtual void pan(float right, float up) = 0;
    virtual void zoom(float factor) = 0;
    virtual void act(Action action, const Viewport& viewport) = 0;

    virtual void advance(double seconds) = 0;
    // Whether advancing changes the picture.
    virtual bool moves() const = 0;
    virtual FrameCounts draw(const Viewport& viewport) = 0;

    // Append a line, safe for a terminal: what is shown, and the next event to have fired, if there is one.
    virtual void describe(std::string& text) const = 0;
    virtual bool describe_next_event(std::string& /*text*/) { return false; }
};

}  // namespace kiln::player
