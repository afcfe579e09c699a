#pragma once

#include "cli/checks/checks.h"
#include "importers/common/text_file.h"

// kiln.toml as it was written. Its paths have already been made relative to the current folder.
namespace kiln {

inline constexpr std::string_view recipe_file_name = "kiln.toml";
// The profile that applies when none is asked for. A recipe need not declare it.
inline constexpr std::string_view default_profile = "default";

// A path or glob from the recipe's folder, with forward slashes.
struct RecipePattern {
    std::string text;
    Location written_at;
};

struct RecipeRule {
    std::vector<RecipePattern> globs;
    std::vector<Assignment> assignments;
    CheckRule checks;  // with no glob
};

// What the top of the file, a pack and a profile can each say.
struct RecipeScope {
    std::vector<Assignment> defaults;
    std::vector<RecipeRule> rules;
    std::vector<RecipePattern> excludes;
    CheckRule checks;
    std::optional<std::string> strict_origin;  // as in Checks, if it says
};

struct RecipePack {
    std::string name;
    RecipePattern output;  // may hold "{profile}"
    std::vector<RecipePattern> sources;
    RecipeScope scope;
};

struct RecipeProfile {
    std::string name;
    RecipeScope scope;
};

struct Recipe {
    std::string path;
    std::string text;
    RecipeScope scope;
    std::vector<RecipePack> packs;
    std::vector<RecipeProfile> profiles;
};

// False for a folder, and for a name that a source or a recipe could have, which a pack must not replace.
bool is_named_like_a_pack(std::string_view path);

// Goes on past a mistake, so that `diagnostics` lists them all. The result is of no use if any is an error.
Recipe read_recipe(const TextFile& file, Diagnostics& diagnostics);

}  // namespace kiln
