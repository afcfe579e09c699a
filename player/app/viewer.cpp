#include "player/app/viewer.h"

#include <cstdio>

#include "formats/base/strings.h"
#include "player/app/model_stage.h"
#include "player/app/texture_stage.h"

namespace kiln::player {

void report(Diagnostic diagnostic, const std::string& pack_path) {
    if (diagnostic.location.file.empty()) diagnostic.location.file = pack_path;
    std::fprintf(stderr, "%s\n", to_string(diagnostic).c_str());
}

Viewer::Viewer(const pack::PackFile& pack, const pack::AssetEntry& asset, Options options)
    : pack_(pack), options_(std::move(options)) {
    if (options_.verbose) std::fprintf(stderr, "OpenGL driver: %s\n", printable(driver_name()).c_str());
    if (!options_.samples) options_.samples = options_.screenshot.empty() && is_software_driver() ? 1 : 4;
    resize(options_.width, options_.height);
    show(static_cast<std::size_t>(&asset - pack.reader().assets().data()));

    // These were about the first asset alone.
    options_.clips.clear();
    options_.skin.clear();
    options_.distance.reset();
}

void Viewer::resize(int width, int height) {
    if (target_ && target_->width() == width && target_->height() == height) return;
    target_.emplace(width, height, *options_.samples);
    options_.width = width;
    options_.height = height;
}

void Viewer::show(std::size_t asset) {
    const pack::Reader& reader = pack_.reader();
    const pack::AssetEntry& entry = reader.assets()[asset];
    Diagnostics diagnostics;
    try {
        if (entry.type == pack::AssetType::texture) {
            stage_ = std::make_unique<TextureStage>(pack::open_texture(reader, entry), options_);
        } else {
            stage_ = std::make_unique<ModelStage>(reader, entry, renderer_, options_, diagnostics);
        }
    } catch (const pack::FormatError& error) {
        throw pack::to_error(error, pack_.path());
    }
    asset_ = asset;
    asset_name_ = printable(reader.name(entry));
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        if (!options_.quiet) report(diagnostic, pack_.path());
    }
}

void Viewer::step_through_assets(bool forward) {
    const std::size_t count = pack_.reader().assets().size();
    for (std::size_t step = 1; step < count; ++step) {
        try {
            show((forward ? asset_ + step : asset_ + count - step) % count);
            return;
        } catch (const Error& error) {
            report(error.diagnostic(), pack_.path());
        }
    }
}

void Viewer::act(Action action) {
    if (action == Action::next_asset || action == Action::previous_asset) {
        step_through_assets(action == Action::next_asset);
    } else {
        stage_->act(action, viewport());
    }
}

FrameCounts Viewer::draw() {
    target_->begin(options_.background);
    return stage_->draw(viewport());
}

void Viewer::describe(std::string& text) const {
    stage_->describe(text.append(asset_name_).append(" | "));
}

}  // namespace kiln::player
