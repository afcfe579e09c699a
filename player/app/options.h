#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "player/renderer/renderer.h"

namespace kiln::player {

struct LodChoice {
    enum class Mode : std::uint8_t { fixed, by_distance, all };
    Mode mode = Mode::fixed;
    float level = 0;  // if fixed; a fraction morphs
};

// The command line of kiln-play. docs/player.md describes it.
struct Options {
    bool help = false;
    bool version = false;
    bool quiet = false;
    bool verbose = false;
    std::string pack;
    std::string asset;

    std::string screenshot;
    int benchmark_frames = 0;
    int width = 1280;
    int height = 720;
    std::optional<int> samples;
    std::array<std::uint8_t, 3> background = {0x4A, 0x4F, 0x59};
    TextureUpload textures = TextureUpload::automatic;

    std::optional<float> yaw;
    std::optional<float> pitch;
    std::optional<float> distance;
    std::optional<float> fov;

    std::vector<std::string> clips;  // each plays over those before it
    std::optional<double> seconds;
    std::string skin;
    Skinning skinning = Skinning::gpu;
    std::optional<LodChoice> lod;

    bool headless() const { return !screenshot.empty() || benchmark_frames > 0; }
};

// A wrong call, which ends the run with status 2.
class WrongCall : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

Options parse_options(int count, char** words);
std::string help_text();

}  // namespace kiln::player
