#pragma once

#include "player/app/clip_deck.h"
#include "player/app/stage.h"
#include "player/renderer/orbit_camera.h"

namespace kiln::player {

// A model asset. The pack and the renderer must outlive it.
class ModelStage final : public Stage {
public:
    ModelStage(const pack::Reader& pack, const pack::AssetEntry& asset, Renderer& renderer, const Options& options,
               Diagnostics& diagnostics);

    void orbit(float right, float up) override;
    void pan(float right, float up) override;
    void zoom(float factor) override;
    void act(Action action, const Viewport& viewport) override;
    void advance(double seconds) override;
    bool moves() const override;
    FrameCounts draw(const Viewport& viewport) override;
    void describe(std::string& text) const override;
    bool describe_next_event(std::string& text) override { return clips_.describe_next_event(text); }

private:
    const pack::ModelView& view() const { return model_.view(); }
    runtime::Detail detail() const;
    const pack::Variant* variant() const;
    std::uint32_t cell_count() const;
    void make_palette();
    void add_visible_points(std::vector<runtime::Float3>& points) const;
    void frame_model(const Viewport& viewport);
    void change_clip(int step, const Viewport& viewport);
    void change_level(float step);

    Renderer& renderer_;
    TextureCache textures_;
    GpuModel model_;
    ClipDeck clips_;
    pack::Box reach_;  // of the model at rest and in every clip
    std::vector<std::string> skin_names_;
    std::size_t skin_;  // the number of skins stands for none
    Skinning skinning_;
    LodChoice lod_;
    double seconds_;
    bool paused_;
    OrbitCamera home_camera_;
    OrbitCamera camera_;
    bool camera_placed_ = false;  // by the user; until then it follows the clips' bounds

    runtime::Pose pose_;
    std::vector<runtime::Affine> world_;
    std::vector<runtime::Affine> palette_;
};

}  // namespace kiln::player
