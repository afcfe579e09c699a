#pragma once

#include <memory>

#include "formats/pack/io/pack_file.h"
#include "player/app/stage.h"
#include "player/renderer/render_target.h"

namespace kiln::player {

// Shows one asset of a pack at a time, in a window or off screen. An OpenGL context must be current while it lives.
class Viewer {
public:
    // Throws if the asset cannot be shown as `options` ask.
    Viewer(const pack::PackFile& pack, const pack::AssetEntry& asset, Options options);

    Stage& stage() { return *stage_; }
    void resize(int width, int height);
    // An asset that cannot be shown is reported and stepped over.
    void act(Action action);

    FrameCounts draw();
    const RenderTarget& picture() const { return *target_; }
    // Appends the asset's name and what is shown of it.
    void describe(std::string& text) const;

private:
    Viewport viewport() const { return {.width = options_.width, .height = options_.height}; }
    void show(std::size_t asset);
    void step_through_assets(bool forward);

    const pack::PackFile& pack_;
    Options options_;
    Renderer renderer_;
    std::optional<RenderTarget> target_;
    std::size_t asset_ = 0;
    std::string asset_name_;
    std::unique_ptr<Stage> stage_;
};

// To standard error. A diagnostic with no file of its own is about `pack_path`.
void report(Diagnostic diagnostic, const std::string& pack_path);

}  // namespace kiln::player
