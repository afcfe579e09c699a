#include <algorithm>
#include <numeric>
#include <set>

#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "importers/idtech/import_idtech.h"
#include "importers/idtech/md3/animation_config.h"
#include "importers/idtech/md3/md3_assembly.h"

namespace kiln::idtech {
namespace {

// The file has none. Most of Quake 3's own animations run at this.
constexpr float lone_md3_frame_rate = 15;

struct FrameRun {
    std::string name;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

// "run" for "run_08".
std::string frame_stem(std::string name) {
    name.erase(name.find_last_not_of("0123456789") + 1);
    name.erase(name.find_last_not_of("_-. ") + 1);
    return name;
}

// A run for each stem, or else one for the whole file.
std::vector<FrameRun> find_frame_runs(std::span<const std::string> frame_names, const std::string& file) {
    if (frame_names.size() == 1) return {};
    std::vector<FrameRun> runs;
    std::set<std::string> seen;
    for (std::uint32_t frame = 0; frame < frame_names.size(); ++frame) {
        const std::string stem = frame_stem(frame_names[frame]);
        if (runs.empty() || runs.back().name != stem) {
            if (stem.empty() || !seen.insert(stem).second) {
                return {{to_utf8(file_stem(file)), 0, static_cast<std::uint32_t>(frame_names.size())}};
            }
            runs.push_back({stem, frame});
        }
        ++runs.back().count;
    }
    return runs;
}

Clip make_player_clip(const PlayerAnimation& row, const Md3Assembly& assembly, const Md3Assembly::Part& legs,
                      const Md3Assembly::Part& torso, Diagnostics& diagnostics) {
    std::vector<const Md3Assembly::Part*> parts;
    if (row.moves_legs) parts.push_back(&legs);
    if (row.moves_torso) parts.push_back(&torso);
    std::int64_t count = 1;
    for (const Md3Assembly::Part* part : parts) {
        const std::int64_t available = std::ssize(part->frame_names);
        count = std::max(count, std::min(row.frame_count, available - std::max<std::int64_t>(row.first_frame, 0)));
        if (row.first_frame >= 0 && row.first_frame + row.frame_count <= available) continue;
        diagnostics.warn(row.location, "clip-past-end",
                         "{} needs frames {} to {} of {}, which has {}; cutting it to fit", row.name, row.first_frame,
                         row.first_frame + row.frame_count - 1, part == &legs ? "lower.md3" : "upper.md3", available);
    }
    Clip clip{.name = std::string(row.name),
              .frame_count = static_cast<std::uint32_t>(count),
              .frame_rate = row.frame_rate,
              .loops = row.looping_frames > 0};
    if (clip.loops) clip.loop_start = static_cast<std::uint32_t>(count - std::min(row.looping_frames, count));
    clip.closes_loop = clip.loops;
    for (const Md3Assembly::Part* part : parts) {
        std::vector<std::uint32_t> frames;
        for (std::int64_t i = 0; i < count; ++i) {
            const std::int64_t frame =
                std::clamp<std::int64_t>(row.first_frame + i, 0, std::ssize(part->frame_names) - 1);
            frames.push_back(static_cast<std::uint32_t>(frame));
        }
        if (row.backwards) std::ranges::reverse(frames);
        assembly.animate(clip, *part, frames);
    }
    return clip;
}

std::uint32_t mounting_tag(const Md3Assembly::Part& part, const std::string& path, std::string_view tag,
                           Diagnostics& diagnostics) {
    const std::uint32_t node = part.tag_node(tag);
    if (node == no_index) {
        diagnostics.warn({path}, "missing-tag", "there is no {} to hang the next part on; leaving that at the origin",
                         tag);
    }
    return node;
}

std::string required_part(GameFiles& game, std::string_view name) {
    std::optional<std::string> path = game.find_beside(name);
    if (!path) {
        fail({game.context().path, 1, 1}, "missing-part",
             "there is no {} beside this file, so it is not a Quake 3 player", name);
    }
    return std::move(*path);
}

// Kiln makes its own levels of detail. Reading the game's marks them as part of this player, so that a folder does not
// cook them by themselves.
void claim_coarser_parts(GameFiles& game) {
    for (const std::string& path : game.list_beside("{lower,upper,head}_[12].md3")) game.context().files.read(path);
}

}  // namespace
}  // namespace kiln::idtech

namespace kiln {

ImportedModel import_md3(ImportContext& context) {
    using namespace idtech;
    GameFiles game(context);
    Md3Assembly assembly(game);
    const Md3Assembly::Part& part = assembly.add_part(context.path, no_index);
    std::vector<Clip> clips;
    for (const FrameRun& run : find_frame_runs(part.frame_names, context.path)) {
        Clip clip{.name = run.name, .frame_count = run.count, .frame_rate = lone_md3_frame_rate, .closes_loop = true};
        std::vector<std::uint32_t> frames(run.count);
        std::iota(frames.begin(), frames.end(), run.first);
        assembly.animate(clip, part, frames);
        clips.push_back(std::move(clip));
    }
    return {assembly.finish(std::move(clips)), "md3"};
}

ImportedModel import_quake_player(ImportContext& context) {
    using namespace idtech;
    Diagnostics& diagnostics = context.diagnostics;
    const TextFile config = context.read_text(context.path);
    GameFiles game(context);
    const std::string lower = required_part(game, "lower.md3");
    const std::string upper = required_part(game, "upper.md3");
    Md3Assembly assembly(game);
    const Md3Assembly::Part& legs = assembly.add_part(lower, no_index);
    const Md3Assembly::Part& torso = assembly.add_part(upper, mounting_tag(legs, lower, "tag_torso", diagnostics));
    if (const std::optional<std::string> head = game.find_beside("head.md3")) {
        assembly.add_part(*head, mounting_tag(torso, upper, "tag_head", diagnostics));
    } else {
        diagnostics.warn({context.path}, "missing-part", "there is no head.md3 beside this file; leaving the head off");
    }
    claim_coarser_parts(game);

    std::vector<Clip> clips;
    for (const PlayerAnimation& row : parse_animation_config(config, diagnostics)) {
        clips.push_back(make_player_clip(row, assembly, legs, torso, diagnostics));
    }
    if (clips.empty())
        diagnostics.warn({context.path}, "no-anims", "there are no rows here, so the player has no clips");
    return {assembly.finish(std::move(clips)), "quake3-player"};
}

std::vector<ListedModel> list_quake_player(ImportContext& context) {
    idtech::GameFiles game(context);
    const bool is_player = equal_ignoring_case(file_name(context.path), "animation.cfg") &&
                           (game.find_beside("lower.md3") || game.find_beside("upper.md3"));
    return std::vector<ListedModel>(is_player ? 1 : 0);
}

}  // namespace kiln
