#pragma once

#include "cli/recipe/recipe.h"

namespace kiln {

// What the command line asks of a recipe. It overrides the recipe wherever both speak.
struct RecipeChoices {
    std::string profile{default_profile};
    std::vector<std::string> only;  // names of packs; empty for all
    std::string output;             // in place of that of the one pack that is built
    std::vector<Assignment> settings;
    std::vector<Rule> rules;
    SourceFilter filter;
    CheckRule checks;
    bool lenient = false;  // `strict` in the recipe does not count
};

struct RecipePlan {
    std::vector<PackPlan> packs;
    Checks checks;  // for what belongs to no one pack
    // Part of the recipe is left out, so a rule that matches nothing may be for that part.
    bool partial = false;
};

// Throws an Error for a choice that does not fit the recipe, and for two packs with one output.
RecipePlan plan_packs(const Recipe& recipe, const RecipeChoices& choices);

// A rule that several packs share is unused only if none of them used it. `reports` are parallel to the plan's packs.
Diagnostics find_unused_rules(const RecipePlan& plan, std::span<const PackReport> reports);

}  // namespace kiln
