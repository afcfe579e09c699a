#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "cli/commands/commands.h"
#include "formats/base/process.h"

namespace kiln {
namespace {

// kiln links no window or GL library, so it hands the whole process over to the player.
ExitStatus run_play(const Arguments& arguments, Console&) {
    std::optional<std::string> player = find_sibling_program("kiln-play");
    if (!player) fail({}, "no-player", "there is no kiln-play beside kiln; build with -DKILN_PLAYER=ON");
    std::vector<std::string> words = arguments.positionals;
    std::vector<char*> pointers{player->data()};
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    execv(player->c_str(), pointers.data());
    const std::string reason = std::generic_category().message(errno);
    fail({*player}, "no-player", "cannot start the player: {}", reason);
}

}  // namespace

Command play_command() {
    return {
        .name = "play",
        .summary = "Show a pack in a window, or draw it to a PNG; the same as kiln-play",
        .usages = {"PACK [ASSET] [OPTIONS]"},
        .least_positionals = 0,
        .examples = {{"Look at a model where there is no display", "kiln play barn.kpak --screenshot barn.png"}},
        .run = run_play,
    };
}

}  // namespace kiln
