#include "player/app/texture_stage.h"

#include <algorithm>
#include <iterator>

namespace kiln::player {

void TextureStage::pan(float right, float up) {
    placement_.right += right;
    placement_.up += up;
}

void TextureStage::zoom(float factor) {
    factor = std::clamp(placement_.zoom * factor, 0.01F, 1000.0F) / placement_.zoom;
    placement_ = {placement_.zoom * factor, placement_.right * factor, placement_.up * factor};
}

void TextureStage::act(Action action, const Viewport& /*viewport*/) {
    const std::uint32_t layers = texture_.info.layers;
    if (action == Action::next_clip || action == Action::step_forward) layer_ = (layer_ + 1) % layers;
    if (action == Action::previous_clip || action == Action::step_back) layer_ = (layer_ + layers - 1) % layers;
    if (action == Action::reset_view) placement_ = {};
}

FrameCounts TextureStage::draw(const Viewport& viewport) {
    painter_.draw(texture_, layer_, viewport, placement_);
    return {.draw_calls = 1, .triangles = 2};
}

void TextureStage::describe(std::string& text) const {
    const pack::TextureInfo& info = texture_.info;
    const auto out = std::back_inserter(text);
    fmt::format_to(out, "{}x{} {}{}", info.width, info.height, format_info(info.format).name,
                   texture_.is_cube() ? " cube" : "");
    if (info.layers > 1) fmt::format_to(out, " | layer {} of {}", layer_ + 1, info.layers);
}

}  // namespace kiln::player
