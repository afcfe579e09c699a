#pragma once

#include "cli/checks/ci_reports.h"
#include "cli/recipe/plan_packs.h"
#include "cli/watch/file_watcher.h"

namespace kiln {

// The recipe that a user means by a file, by a folder, or by nothing: the nearest from the current folder upwards.
// It may not exist.
std::string find_recipe(const std::string& given);

struct BuildRequest {
    RecipeChoices choices;
    RunOptions options;
    CiReports ci;
    std::string recipe;
};

struct BuildOutcome {
    ExitStatus status = ExitStatus::done;
    WatchList dependencies;  // only when watching
};

// Reads the recipe afresh, builds its packs and prints the result. Bad input is reported, never thrown.
BuildOutcome build_recipe(const BuildRequest& request, Console& console);

}  // namespace kiln
