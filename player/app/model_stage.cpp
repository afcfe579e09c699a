#include "player/app/model_stage.h"

#include <algorithm>
#include <iterator>

#include "formats/base/strings.h"
#include "player/app/choose_name.h"

namespace kiln::player {
namespace {

using LodMode = LodChoice::Mode;

// One of `count` cells of a grid, in reading order, with as many columns as make the cells nearest to square.
Viewport grid_cell(const Viewport& whole, std::uint32_t cell, std::uint32_t count) {
    const auto rows_for = [&](int columns) { return (static_cast<int>(count) + columns - 1) / columns; };
    const auto side = [&](int columns) { return std::min(whole.width / columns, whole.height / rows_for(columns)); };
    int columns = 1;
    for (int more = 2; more <= std::min(static_cast<int>(count), whole.width); ++more) {
        if (side(more) > side(columns)) columns = more;
    }
    const int width = whole.width / columns;
    const int height = std::max(1, whole.height / rows_for(columns));
    const int place = static_cast<int>(cell);
    return {whole.x + place % columns * width, whole.y + whole.height - (place / columns + 1) * height, width, height};
}

}  // namespace

ModelStage::ModelStage(const pack::Reader& pack, const pack::AssetEntry& asset, Renderer& renderer,
                       const Options& options, Diagnostics& diagnostics)
    : renderer_(renderer),
      textures_(pack, options.textures),
      model_(pack::open_model(pack, asset), textures_, diagnostics),
      clips_(view(), options.clips),
      reach_(view().info.bounds),
      skin_(view().shading.variants.size()),
      skinning_(options.skinning),
      lod_(options.lod.value_or(LodChoice{options.distance ? LodMode::by_distance : LodMode::fixed})),
      seconds_(options.seconds.value_or(0)),
      paused_(options.seconds && options.benchmark_frames == 0) {
    for (const pack::Clip& clip : view().animation.clips) reach_ = box_round(reach_, clip.bounds);
    for (const pack::Variant& variant : view().shading.variants) skin_names_.emplace_back(view().text(variant.name));
    if (!options.skin.empty()) skin_ = choose_name("skin", options.skin, skin_names_);
    for (std::string& name : skin_names_) name = printable(name);

    const bool shows_rest = !options.screenshot.empty() && !options.seconds;
    if (options.clips.empty() && !shows_rest) clips_.cycle(1, 0);
    clips_.seek(seconds_);
    if (const std::size_t last = view().levels.size() - 1; lod_.level > static_cast<float>(last)) {
        diagnostics.warn({}, "no-such-level", "the model has no level {}; showing its last, level {}", lod_.level,
                         last);
    }

    home_camera_.yaw = options.yaw.value_or(home_camera_.yaw);
    home_camera_.pitch = options.pitch.value_or(home_camera_.pitch);
    home_camera_.vertical_fov = options.fov.value_or(home_camera_.vertical_fov);
    camera_ = home_camera_;
    frame_model({.width = options.width, .height = options.height});
    camera_.distance = options.distance.value_or(camera_.distance);
    camera_placed_ = options.distance.has_value();
}

void ModelStage::orbit(float right, float up) {
    constexpr float degrees_across_window = 180;
    camera_.yaw -= right * degrees_across_window;
    camera_.pitch = std::clamp(camera_.pitch - up * degrees_across_window, -90.0F, 90.0F);
}

void ModelStage::pan(float right, float up) {
    camera_.pan(-right, -up);
    camera_placed_ = true;
}

void ModelStage::zoom(float factor) {
    const float size = distance_between(reach_.min, reach_.max);
    const float distance = camera_.distance / factor;
    if (factor > 1 ? distance > size * 1e-4F : distance < size * 1e4F) camera_.distance = distance;
    camera_placed_ = true;
}

std::uint32_t ModelStage::cell_count() const {
    return lod_.mode == LodMode::all ? static_cast<std::uint32_t>(view().levels.size()) : 1;
}

const pack::Variant* ModelStage::variant() const {
    return skin_ < skin_names_.size() ? &view().shading.variants[skin_] : nullptr;
}

void ModelStage::make_palette() {
    runtime::world_matrices(view(), pose_, world_);
    runtime::palette_matrices(view(), world_, palette_);
}

void ModelStage::add_visible_points(std::vector<runtime::Float3>& points) const {
    for (std::size_t number = 0; number < view().meshes.size(); ++number) {
        const pack::MeshView& mesh = view().meshes[number];
        for (const pack::Draw& draw : slice(view().draws, mesh.levels[0].draws)) {
            if (view().shading.materials[runtime::variant_material(view().shading, variant(), draw.material)].hidden)
                continue;
            for (std::uint32_t copy = 0; copy < (draw.influences == 0 ? draw.palette.count : 1); ++copy) {
                const runtime::DrawSkinner pose(view(), mesh, draw, {palette_, pose_.meshes[number], {}, copy});
                for (const std::uint32_t vertex : model_.vertices(mesh, draw)) points.push_back(pose(vertex).position);
            }
        }
    }
}

// Seen from a corner, a box is much larger than what it holds. So the vertices are framed, unless they are too many.
void ModelStage::frame_model(const Viewport& viewport) {
    constexpr std::uint32_t most_triangles = 400'000;
    const std::uint32_t poses = clips_.at_rest() ? 1 : 17;
    std::vector<runtime::Float3> points;
    for (std::uint32_t i = 0; i < poses && view().levels[0].triangles <= most_triangles / poses; ++i) {
        runtime::reset_pose(view(), pose_);
        clips_.preview(i == 0 ? 0 : static_cast<float>(i) / static_cast<float>(poses - 1), pose_);
        make_palette();
        add_visible_points(points);
    }
    camera_.frame(clips_.bounds(), points, grid_cell(viewport, 0, cell_count()).aspect());
}

void ModelStage::change_clip(int step, const Viewport& viewport) {
    constexpr double fade_seconds = 0.2;
    clips_.cycle(step, paused_ ? 0 : fade_seconds);
    if (!camera_placed_) frame_model(viewport);
}

void ModelStage::change_level(float step) {
    const float level = lod_.mode == LodMode::fixed ? lod_.level : static_cast<float>(detail().level);
    lod_ = {LodMode::fixed, std::clamp(level + step, 0.0F, static_cast<float>(view().levels.size() - 1))};
}

void ModelStage::act(Action action, const Viewport& viewport) {
    constexpr float level_step = 0.25F;
    switch (action) {
        case Action::pause: paused_ = !paused_; break;
        case Action::step_forward:
            paused_ = true;
            seconds_ += clips_.step(true);
            break;
        case Action::step_back:
            paused_ = true;
            seconds_ = std::max(0.0, seconds_ - clips_.step(false));
            break;
        case Action::next_clip: change_clip(1, viewport); break;
        case Action::previous_clip: change_clip(-1, viewport); break;
        case Action::next_skin: skin_ = (skin_ + 1) % (skin_names_.size() + 1); break;
        case Action::switch_skinning: skinning_ = skinning_ == Skinning::gpu ? Skinning::cpu : Skinning::gpu; break;
        case Action::finer: change_level(-level_step); break;
        case Action::coarser: change_level(level_step); break;
        case Action::next_lod_mode:
            lod_ = {static_cast<LodMode>((static_cast<int>(lod_.mode) + 1) % 3)};
            if (!camera_placed_) frame_model(viewport);
            break;
        case Action::reset_view:
            camera_ = home_camera_;
            camera_placed_ = false;
            frame_model(viewport);
            break;
        default: break;
    }
}

void ModelStage::advance(double seconds) {
    if (paused_) return;
    seconds_ += seconds;
    clips_.advance(seconds);
}

bool ModelStage::moves() const {
    const pack::MaterialTables& shading = view().shading;
    const auto reads_time = [](const pack::TimeStep& step) { return step.op == TimeOp::time; };
    const auto has_frames = [](const pack::TextureUse& use) { return use.frame_rate != 0; };
    return !paused_ && (clips_.playing() || std::ranges::any_of(shading.time_steps, reads_time) ||
                        std::ranges::any_of(shading.texture_uses, has_frames));
}

runtime::Detail ModelStage::detail() const {
    if (lod_.mode != LodMode::by_distance) return runtime::detail_at(view(), lod_.level);
    return runtime::choose_detail(view(), distance_between(camera_.eye(), center_of(clips_.bounds())));
}

FrameCounts ModelStage::draw(const Viewport& viewport) {
    runtime::reset_pose(view(), pose_);
    clips_.apply(pose_);
    make_palette();
    FrameCounts total;
    for (std::uint32_t cell = 0; cell < cell_count(); ++cell) {
        const ModelInstance instance{
            .model = &model_,
            .palette = palette_,
            .frames = pose_.meshes,
            .detail = lod_.mode == LodMode::all ? runtime::Detail{cell} : detail(),
            .variant = variant(),
        };
        const View cell_view = camera_.view(grid_cell(viewport, cell, cell_count()), reach_);
        const FrameCounts counts =
            renderer_.draw({&instance, 1}, {.view = cell_view, .seconds = seconds_, .skinning = skinning_});
        total = {total.draw_calls + counts.draw_calls, total.triangles + counts.triangles};
    }
    return total;
}

void ModelStage::describe(std::string& text) const {
    const auto out = std::back_inserter(text);
    if (lod_.mode == LodMode::all) {
        fmt::format_to(out, "all {} levels", view().levels.size());
    } else {
        const runtime::Detail shown = detail();
        fmt::format_to(out, "level {:.2f}{}, {} triangles", static_cast<float>(shown.level) + shown.morph,
                       lod_.mode == LodMode::by_distance ? " by distance" : "", view().levels[shown.level].triangles);
    }
    if (!view().animation.clips.empty()) clips_.describe(text += " | ", paused_);
    if (skin_ < skin_names_.size()) fmt::format_to(out, " | skin {}", skin_names_[skin_]);
    if (skinning_ == Skinning::cpu) text += " | cpu skinning";
    if (paused_) text += " | paused";
}

}  // namespace kiln::player
