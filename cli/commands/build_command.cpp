#include <algorithm>
#include <cstdio>

#include "cli/checks/ci_reports.h"
#include "cli/commands/commands.h"
#include "cli/console/usage_error.h"
#include "cli/recipe/build_recipe.h"

namespace kiln {
namespace {

bool every_setting(const Setting&) {
    return true;
}

RecipeChoices read_recipe_choices(const Arguments& arguments) {
    RecipeChoices choices{
        .only = arguments.all("only"),
        .output = arguments.last("output") ? arguments.required("output") : "",
        .settings = read_assignments(arguments, every_setting),
        .filter = {arguments.all("include"), arguments.all("exclude")},
        .checks = read_check_flags(arguments),
        .lenient = arguments.last("strict") == "false",
    };
    if (arguments.last("profile")) choices.profile = arguments.required("profile");
    for (const std::string& text : arguments.all("set")) choices.rules.push_back(parse_rule(text));
    if (!is_named_like_a_pack(choices.output)) {
        throw UsageError("'{}' is not named like a pack's file; name it NAME.kpak", choices.output);
    }
    return choices;
}

[[noreturn]] void build_and_watch(const BuildRequest& request, Verbosity verbosity) {
    FileWatcher watcher;
    for (;;) {
        // A console shows each diagnostic once, so each round has its own.
        Console console(verbosity);
        const BuildOutcome outcome = build_recipe(request, console);
        if (verbosity != Verbosity::quiet) std::fputs("watching for changes; Ctrl-C ends\n", stderr);
        watcher.wait(outcome.dependencies);
    }
}

ExitStatus run_build(const Arguments& arguments, Console& console) {
    BuildRequest request{.choices = read_recipe_choices(arguments),
                         .options = read_run_options(arguments),
                         .ci = read_ci_reports(arguments),
                         .recipe = find_recipe(arguments.positionals.empty() ? "" : arguments.positionals[0])};
    request.options.watching = arguments.flag("watch");
    if (request.options.watching) build_and_watch(request, console.verbosity());
    return build_recipe(request, console).status;
}

}  // namespace

Command build_command() {
    Command command{
        .name = "build",
        .summary = "Build the packs that a kiln.toml describes, cooking only what has changed",
        .usages = {"[RECIPE] [OPTIONS]"},
        .least_positionals = 0,
        .most_positionals = 1,
        .options =
            {
                {"profile", "NAME", "Apply this profile of the recipe"},
                {"only", "NAME", "Build just this pack; repeatable"},
                {"output", "FILE", "Write the one pack that is built here", 'o'},
                {"watch", "", "Build again whenever a source or the recipe changes"},
                {"include", "GLOB", "Of the recipe's sources, cook only those whose names match; repeatable"},
                {"exclude", "GLOB", "Also leave out the sources whose names match; repeatable"},
                {"set", "GLOB:KEY=VALUE", "Add a rule after the recipe's; repeatable"},
            },
        .examples =
            {
                {"Build the kiln.toml in this folder or the nearest above it", "kiln build"},
                {"Build another recipe for phones", "kiln build art/kiln.toml --profile mobile"},
                {"Follow edits, with quick texture encoding", "kiln build --watch --quality fast"},
                {"In CI", "kiln build --strict --junit kiln.xml"},
            },
        .run = run_build,
    };
    for (const auto& flags : {run_option_flags(), check_flags(), ci_report_flags(), setting_options(every_setting)}) {
        command.options.insert(command.options.end(), flags.begin(), flags.end());
    }
    Option& strict = *std::ranges::find(command.options, "strict", &Option::name);
    strict.negatable = true;
    strict.help += "; --no-strict turns off the recipe's";
    return command;
}

}  // namespace kiln
