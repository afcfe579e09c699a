#pragma once

#include "player/app/stage.h"
#include "player/renderer/texture_painter.h"

namespace kiln::player {

// A texture asset. The keys for clips step through its layers.
class TextureStage final : public Stage {
public:
    TextureStage(const pack::TextureView& texture, const Options& options)
        : texture_(upload_texture(texture, options.textures)) {}

    void orbit(float right, float up) override { pan(right, up); }
    void pan(float right, float up) override;
    void zoom(float factor) override;
    void act(Action action, const Viewport& viewport) override;
    void advance(double /*seconds*/) override {}
    bool moves() const override { return false; }
    FrameCounts draw(const Viewport& viewport) override;
    void describe(std::string& text) const override;

private:
    GpuTexture texture_;
    TexturePainter painter_;
    TexturePainter::Placement placement_;
    std::uint32_t layer_ = 0;
};

}  // namespace kiln::player
