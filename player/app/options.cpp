#include "player/app/options.h"

#include <getopt.h>

#include <charconv>

#include "formats/base/strings.h"

namespace kiln::player {
namespace {

// What a setter throws; the message says what was expected.
struct BadValue {
    std::string expected;
};

template <class Number>
Number number_in(std::string_view text, Number least, Number most) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc() && end == text.data() + text.size() && number >= least && number <= most) return number;
    throw BadValue{fmt::format("a {}number from {} to {}", std::is_integral_v<Number> ? "whole " : "", least, most)};
}

// The choices are in the order of the enumeration.
template <class Choice>
Choice one_of(std::string_view text, const std::vector<std::string>& choices) {
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (text == choices[i]) return static_cast<Choice>(i);
    }
    throw BadValue{fmt::format("one of {}", join(choices, ", "))};
}

std::string not_empty(std::string_view text) {
    if (text.empty()) throw BadValue{"a name"};
    return std::string(text);
}

void set_size(Options& options, std::string_view text) {
    const std::vector<std::string_view> sides = split(text, 'x');
    if (sides.size() != 2) throw BadValue{"a width and a height, as in 1280x720"};
    options.width = number_in(sides[0], 1, 16384);
    options.height = number_in(sides[1], 1, 16384);
}

void set_background(Options& options, std::string_view text) {
    if (text.starts_with('#')) text.remove_prefix(1);
    std::uint32_t rgb = 0;
    if (text.size() != 6 || std::from_chars(text.data(), text.data() + 6, rgb, 16).ptr != text.data() + 6) {
        throw BadValue{"six hexadecimal digits, as in 4a4f59"};
    }
    for (std::size_t i = 0; i < 3; ++i) options.background[i] = static_cast<std::uint8_t>(rgb >> (16 - 8 * i));
}

void set_lod(Options& options, std::string_view text) {
    if (text == "auto" || text == "all") {
        options.lod = {text == "all" ? LodChoice::Mode::all : LodChoice::Mode::by_distance};
    } else if (!text.empty() && (is_digit(text[0]) || text[0] == '.')) {
        options.lod = {LodChoice::Mode::fixed, number_in(text, 0.0F, 1000.0F)};
    } else {
        throw BadValue{"a level from 0, auto or all"};
    }
}

void set_screenshot(Options& options, std::string_view path) {
    const std::string_view name = path.substr(path.find_last_of('/') + 1);
    if (path.empty() || (name.find('.') != std::string_view::npos && !ends_with_ignoring_case(name, ".png"))) {
        throw BadValue{"the name of a .png file"};
    }
    options.screenshot = path;
}

struct Flag {
    const char* name;
    std::string_view value_name;  // empty if it takes none
    std::string_view help;
    void (*set)(Options& options, std::string_view value);
    char letter = 0;
};

constexpr auto flags = std::to_array<Flag>({
    {"screenshot", "FILE", "write one picture as PNG and exit; needs no display", set_screenshot},
    {"size", "WxH", "of the picture or the window (default 1280x720)", set_size},
    {"anim", "NAME[@SET]", "play a clip, or only its part in a node set; repeat it to layer clips",
     [](Options& options, std::string_view value) { options.clips.push_back(not_empty(value)); }},
    {"time", "SECONDS", "the time in clips and materials; a window starts paused there",
     [](Options& options, std::string_view value) { options.seconds = number_in(value, 0.0, 1e9); }},
    {"skin", "NAME", "draw with another set of materials",
     [](Options& options, std::string_view value) { options.skin = not_empty(value); }},
    {"skinning", "gpu|cpu", "where vertices are posed (default gpu)",
     [](Options& options, std::string_view value) { options.skinning = one_of<Skinning>(value, {"gpu", "cpu"}); }},
    {"lod", "L|auto|all", "the level of detail; a fraction morphs (default 0, or auto with --distance)", set_lod},
    {"distance", "D", "from the camera to the model's centre (default: the model fills the view)",
     [](Options& options, std::string_view value) { options.distance = number_in(value, 1e-20F, 1e20F); }},
    {"yaw", "DEGREES", "0 looks from +Z and 90 from +X (default 35)",
     [](Options& options, std::string_view value) { options.yaw = number_in(value, -3600.0F, 3600.0F); }},
    {"pitch", "DEGREES", "90 looks from above (default 20)",
     [](Options& options, std::string_view value) { options.pitch = number_in(value, -90.0F, 90.0F); }},
    {"fov", "DEGREES", "the vertical field of view (default 35)",
     [](Options& options, std::string_view value) { options.fov = number_in(value, 1.0F, 170.0F); }},
    {"background", "RRGGBB", "an sRGB colour (default 4a4f59)", set_background},
    {"msaa", "N", "samples for each pixel (default 4; 1 for a software driver, except in screenshots)",
     [](Options& options, std::string_view value) { options.samples = number_in(value, 0, 64); }},
    {"textures", "auto|direct|decode", "give compressed blocks to the driver, or decode them first (default auto)",
     [](Options& options, std::string_view value) {
         options.textures = one_of<TextureUpload>(value, {"auto", "direct", "decode"});
     }},
    {"benchmark", "FRAMES", "draw that many frames with no display, and print the rate",
     [](Options& options, std::string_view value) { options.benchmark_frames = number_in(value, 1, 1'000'000); }},
    {"quiet", "", "print only errors", [](Options& options, std::string_view) { options.quiet = true; }, 'q'},
    {"verbose", "", "also print the driver and what a screenshot shows",
     [](Options& options, std::string_view) { options.verbose = true; }, 'v'},
    {"help", "", "print this", [](Options& options, std::string_view) { options.help = true; }, 'h'},
    {"version", "", "print the version", [](Options& options, std::string_view) { options.version = true; }},
});

// What getopt_long returns for the flag.
int code_of(const Flag& flag) {
    return flag.letter != 0 ? flag.letter : 256 + static_cast<int>(&flag - flags.data());
}

const Flag* flag_with(int code) {
    for (const Flag& flag : flags) {
        if (code_of(flag) == code) return &flag;
    }
    return nullptr;
}

[[noreturn]] void refuse_flag(int code, std::string_view word) {
    if (const Flag* flag = flag_with(code)) {
        throw WrongCall(fmt::format("--{} {} value", flag->name, flag->value_name.empty() ? "takes no" : "needs a"));
    }
    if (code != 0) throw WrongCall(fmt::format("there is no option '-{}'", static_cast<char>(code)));
    std::vector<std::string> names;
    for (const Flag& flag : flags) names.push_back(fmt::format("--{}", flag.name));
    word = word.substr(0, word.find('='));
    throw WrongCall(fmt::format("there is no option '{}'{}", word, suggestion(word, names)));
}

}  // namespace

Options parse_options(int count, char** words) {
    std::vector<option> table;
    for (const Flag& flag : flags) {
        table.push_back({flag.name, flag.value_name.empty() ? no_argument : required_argument, nullptr, code_of(flag)});
    }
    table.emplace_back();

    Options options;
    std::vector<std::string> names;
    constexpr int positional = 1;
    for (int code = 0; (code = getopt_long(count, words, "-:qvh", table.data(), nullptr)) != -1;) {
        if (code == positional) {
            names.emplace_back(optarg);
            continue;
        }
        const Flag* flag = flag_with(code);
        if (!flag) refuse_flag(optopt, words[optind - 1]);
        try {
            flag->set(options, optarg ? optarg : "");
        } catch (const BadValue& bad) {
            throw WrongCall(fmt::format("--{} needs {}, not '{}'", flag->name, bad.expected, optarg));
        }
    }
    names.insert(names.end(), words + optind, words + count);
    if (options.help || options.version) return options;
    if (names.empty() || names.size() > 2) throw WrongCall("give a pack, and at most one asset in it");
    options.pack = names[0];
    if (names.size() == 2) options.asset = names[1];
    return options;
}

std::string help_text() {
    std::string text = "Shows the models and textures of a kiln pack.\n\nUsage: kiln-play PACK [ASSET] [OPTIONS]\n\n";
    text += "ASSET is any unique ending of an asset's name.\n\nOptions:\n";
    for (const Flag& flag : flags) {
        const std::string letter = flag.letter != 0 ? fmt::format("-{}, ", flag.letter) : "";
        text += fmt::format("  {:<30} {}\n", fmt::format("{}--{} {}", letter, flag.name, flag.value_name), flag.help);
    }
    return text;
}

}  // namespace kiln::player
