#include "player/app/clip_deck.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "formats/base/strings.h"
#include "player/app/choose_name.h"
#include "player/runtime/names.h"
#include "player/runtime/sampling.h"

namespace kiln::player {
namespace {

// A clip with an absurd frame rate could fire events without end.
constexpr std::size_t most_events_in_a_step = 256;

void append_printable(std::string& text, std::string_view name) {
    const bool plain = std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; });
    plain ? text.append(name) : text.append(printable(name));
}

}  // namespace

pack::Box box_round(const pack::Box& a, const pack::Box& b) {
    pack::Box both;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        both.min[axis] = std::min(a.min[axis], b.min[axis]);
        both.max[axis] = std::max(a.max[axis], b.max[axis]);
    }
    return both;
}

ClipDeck::ClipDeck(const pack::ModelView& model, std::span<const std::string> wanted)
    : model_(model), clips_(model.animation.clips) {
    for (const pack::Clip& clip : clips_) clip_names_.emplace_back(model.text(clip.name));
    for (const std::string& each : wanted) add_layer(each);
    if (layers_.empty()) layers_.push_back({runtime::Animator(model), clips_.size()});
}

std::size_t ClipDeck::choose_clip(std::string_view wanted) const {
    const std::vector<const pack::Clip*> variants = runtime::clips_with_alias(model_, wanted);
    if (variants.empty() || runtime::find_clip(model_, wanted)) return choose_name("clip", wanted, clip_names_);
    return static_cast<std::size_t>(variants[0] - clips_.data());
}

void ClipDeck::add_layer(std::string_view wanted) {
    const pack::NodeSet* only = nullptr;
    if (const std::size_t at = wanted.rfind('@'); at != std::string_view::npos && !match_name(wanted, clip_names_)) {
        std::vector<std::string> names;
        for (const pack::NodeSet& set : model_.animation.node_sets) names.emplace_back(model_.text(set.name));
        only = &model_.animation.node_sets[choose_name("node set", wanted.substr(at + 1), names)];
        wanted = wanted.substr(0, at);
    }
    layers_.push_back({runtime::Animator(model_, only), choose_clip(wanted), only});
    layers_.back().animator.play(clips_[layers_.back().clip]);
}

void ClipDeck::cycle(int step, double fade_seconds) {
    Layer& top = layers_.back();
    top.clip = (top.clip + (step > 0 ? 1 : clips_.size())) % (clips_.size() + 1);
    if (top.clip == clips_.size()) {
        top.animator.stop(fade_seconds);
    } else {
        top.animator.play(clips_[top.clip], {.fade_seconds = fade_seconds});
    }
}

void ClipDeck::advance(double seconds) {
    events_this_step_ = 0;
    for (Layer& layer : layers_) layer.animator.advance(seconds);
}

void ClipDeck::seek(double seconds) {
    for (Layer& layer : layers_) {
        if (runtime::Playhead* playhead = layer.animator.playhead()) playhead->seek(seconds);
    }
}

double ClipDeck::step(bool forward) {
    constexpr double usual_rate = 30;
    const std::size_t top = layers_.back().clip;
    const double length = 1 / (top < clips_.size() ? clips_[top].frame_rate : usual_rate);
    advance(forward ? length : 0);
    for (Layer& layer : layers_) {
        runtime::Playhead* playhead = layer.animator.playhead();
        if (!forward && playhead)
            playhead->seek((playhead->finished() ? playhead->time() : playhead->elapsed()) - length);
    }
    return length;
}

void ClipDeck::apply(runtime::Pose& pose) {
    for (Layer& layer : layers_) layer.animator.apply(pose);
}

void ClipDeck::preview(float fraction, runtime::Pose& pose) const {
    for (const Layer& layer : layers_) {
        if (layer.clip == clips_.size()) continue;
        const pack::Clip& clip = clips_[layer.clip];
        runtime::apply_clip(model_, clip, fraction * runtime::duration(clip), pose, layer.only);
    }
}

bool ClipDeck::at_rest() const {
    return std::ranges::all_of(layers_, [&](const Layer& layer) { return layer.clip == clips_.size(); });
}

bool ClipDeck::playing() const {
    return std::ranges::any_of(layers_, [](const Layer& layer) { return layer.animator.moving(); });
}

pack::Box ClipDeck::bounds() const {
    std::optional<pack::Box> all;
    for (const Layer& layer : layers_) {
        if (layer.clip == clips_.size()) continue;
        all = box_round(all.value_or(clips_[layer.clip].bounds), clips_[layer.clip].bounds);
    }
    return all.value_or(model_.info.bounds);
}

void ClipDeck::describe(std::string& text, bool with_time) const {
    for (const Layer& layer : layers_) {
        if (&layer != layers_.data()) text += " + ";
        const runtime::Playhead* playhead = layer.animator.playhead();
        append_printable(text, playhead ? model_.text(playhead->clip().name) : "at rest");
        if (playhead && with_time) fmt::format_to(std::back_inserter(text), " at {:.3f} s", playhead->time());
    }
}

bool ClipDeck::describe_next_event(std::string& text) {
    for (Layer& layer : layers_) {
        const pack::Event* event = events_this_step_ < most_events_in_a_step ? layer.animator.next_event() : nullptr;
        if (!event) continue;
        ++events_this_step_;
        append_printable(text, clip_names_[layer.clip]);
        fmt::format_to(std::back_inserter(text), " frame {}: ", event->frame);
        append_printable(text, model_.text(event->name));
        for (const pack::Range argument : slice(model_.animation.event_arguments, event->arguments)) {
            append_printable(text += ' ', model_.text(argument));
        }
        return true;
    }
    return false;
}

}  // namespace kiln::player
