#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// The one declaration of a recipe's own keys, for the reader, the schema and the reference. Cook settings are keys too.
namespace kiln {

// The tables that hold keys. These are bits.
enum RecipePlace : std::uint8_t { at_top = 1, in_defaults = 2, in_pack = 4, in_profile = 8, in_rule = 16 };
inline constexpr std::uint8_t in_any_scope = at_top | in_pack | in_profile;
inline constexpr std::uint8_t where_settings_go = in_defaults | in_pack | in_profile | in_rule;

struct RecipeKey {
    enum class Shape : std::uint8_t { text, texts, flag, defaults, packs, profiles, rules, budget, warnings };

    std::string_view name;
    Shape shape;
    std::uint8_t places;
    std::string_view help;
    bool required = false;
};

inline constexpr auto recipe_keys = std::to_array<RecipeKey>({
    {"defaults", RecipeKey::Shape::defaults, at_top, "Cook settings for every pack"},
    {"pack", RecipeKey::Shape::packs, at_top, "A pack to build", true},
    {"profile", RecipeKey::Shape::profiles, at_top, "A named variant of the build, which --profile chooses"},
    {"output", RecipeKey::Shape::text, in_pack, "The file to write; {profile} stands for the profile's name", true},
    {"sources", RecipeKey::Shape::texts, in_pack, "The files, folders, archives and globs to cook", true},
    {"name", RecipeKey::Shape::text, in_pack, "For --only; by default the output's name less its extension"},
    {"exclude", RecipeKey::Shape::texts, in_any_scope, "Globs of sources to leave out"},
    {"strict", RecipeKey::Shape::flag, in_any_scope, "Make each warning an error, unless its code is given a level"},
    {"rule", RecipeKey::Shape::rules, in_any_scope, "Settings, budgets and warning levels for some of the assets"},
    {"match", RecipeKey::Shape::texts, in_rule, "Globs of the asset names that the rule is for", true},
    {"budget", RecipeKey::Shape::budget, in_any_scope | in_rule, "Limits that fail the build"},
    {"warnings", RecipeKey::Shape::warnings, in_any_scope | in_rule, "A level for each code: ignore, warn or error"},
});

}  // namespace kiln
