#pragma once

#include <array>
#include <optional>

#include "cli/batch/pack_builder.h"

// What a project demands of its assets: which warnings count as errors, and how much an asset or a pack may cost.
namespace kiln {

enum class WarningLevel : std::uint8_t { ignore, warn, error };
std::vector<std::string> warning_level_names();

struct WarningChoice {
    std::string code;
    WarningLevel level = WarningLevel::warn;
    std::string origin;  // for messages: "kiln.toml:12" or a flag
};

enum class Budget : std::uint8_t { triangles, draw_calls, joints, texture_size, asset_bytes, pack_bytes };

struct BudgetKey {
    Budget budget;
    std::string_view name;
    std::string_view help;
    bool is_size = false;  // it may be written with a unit
};

inline constexpr auto budget_keys = std::to_array<BudgetKey>({
    {Budget::triangles, "triangles", "A model's triangles at full detail, each instance counted"},
    {Budget::draw_calls, "draw-calls",
     "A model's draw calls at full detail: one for each layer of each visible draw, which instances share"},
    {Budget::joints, "joints", "The joints that a model's skins use"},
    {Budget::texture_size, "texture-size", "A cooked texture's longer side, in pixels"},
    {Budget::asset_bytes, "asset-bytes", "The stored size of one model or one texture", true},
    {Budget::pack_bytes, "pack-bytes", "The size of the pack's file; not for a rule", true},
});

struct BudgetLimit {
    Budget budget{};
    std::optional<std::uint64_t> most;  // none lifts an earlier limit
    std::string origin;
};

// Both throw a UsageError.
WarningChoice make_warning_choice(std::string code, std::string_view level, std::string origin);
BudgetLimit make_budget_limit(std::string_view key, std::string_view value, std::string origin);

struct CheckRule {
    std::string glob;  // empty for every asset, and for what belongs to none
    std::vector<WarningChoice> warnings;
    std::vector<BudgetLimit> limits;

    bool reaches(std::string_view asset) const;
};

struct Checks {
    std::vector<CheckRule> rules;  // a later one overrides an earlier
    std::string strict_origin;     // if not empty, a warning whose code no rule names is an error

    // As PackPlan::adjust.
    bool adjust(Diagnostic& diagnostic, std::string_view asset) const;
};

// --warning and --budget. Reading them throws a UsageError.
std::vector<Option> check_flags();
CheckRule read_check_flags(const Arguments& arguments);

// Sets the plan's hooks, and adds to their identity.
void add_checks(PackPlan& plan, Checks checks);

}  // namespace kiln
