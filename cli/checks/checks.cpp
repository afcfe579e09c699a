#include "cli/checks/checks.h"

#include <algorithm>

#include "cli/checks/budgets.h"
#include "cli/checks/warning_codes.h"
#include "cli/console/usage_error.h"
#include "formats/base/glob.h"
#include "formats/base/strings.h"
#include "importers/common/numbers.h"

namespace kiln {
namespace {

std::vector<std::string> budget_names() {
    std::vector<std::string> names;
    for (const BudgetKey& key : budget_keys) names.emplace_back(key.name);
    return names;
}

std::pair<std::string_view, std::string_view> split_check_flag(std::string_view text, std::string_view form) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) throw UsageError("{}, not '{}'", form, text);
    return {trim(text.substr(0, equals)), trim(text.substr(equals + 1))};
}

std::string checks_identity(const Checks& checks) {
    std::string identity = checks.strict_origin;
    for (const CheckRule& rule : checks.rules) {
        identity += fmt::format("\n{:?}", rule.glob);
        for (const WarningChoice& choice : rule.warnings) {
            identity += fmt::format(" {:?}={} {:?}", choice.code, static_cast<int>(choice.level), choice.origin);
        }
        for (const BudgetLimit& limit : rule.limits) {
            identity += fmt::format(" {}<={} {:?}", static_cast<int>(limit.budget), limit.most.value_or(UINT64_MAX),
                                    limit.origin);
        }
    }
    return identity;
}

}  // namespace

std::vector<std::string> warning_level_names() {
    return {"ignore", "warn", "error"};
}

WarningChoice make_warning_choice(std::string code, std::string_view level, std::string origin) {
    const std::vector<std::string> names = warning_level_names();
    const std::string word = to_lower(trim(level));
    const auto name = std::ranges::find(names, word == "warning" ? "warn" : word);
    if (name == names.end()) throw UsageError("{} takes one of {}, not '{}'", code, join(names, ", "), level);
    return {std::move(code), static_cast<WarningLevel>(name - names.begin()), std::move(origin)};
}

BudgetLimit make_budget_limit(std::string_view key, std::string_view value, std::string origin) {
    const auto known = std::ranges::find(budget_keys, key, &BudgetKey::name);
    if (known == budget_keys.end()) {
        const std::string hint = suggestion(key, budget_names());
        throw UsageError("there is no budget '{}'{}", key,
                         hint.empty() ? fmt::format("; there are {}", join(budget_names(), ", ")) : hint);
    }
    BudgetLimit limit{.budget = known->budget, .origin = std::move(origin)};
    if (equal_ignoring_case(trim(value), "none")) return limit;
    if (known->is_size) {
        limit.most = parse_byte_size(trim(value));
    } else if (const std::int64_t count = parse_integer(trim(value)).value_or(-1); count >= 0) {
        limit.most = static_cast<std::uint64_t>(count);
    }
    if (limit.most) return limit;
    throw UsageError("{} takes {} or 'none', not '{}'", key,
                     known->is_size ? "a number of bytes, a size such as '1.5M'," : "a whole number", value);
}

bool CheckRule::reaches(std::string_view asset) const {
    if (glob.empty()) return true;
    return !asset.empty() && (matches_glob(glob, asset) || matches_glob(glob, asset.substr(0, asset.rfind('#'))));
}

bool Checks::adjust(Diagnostic& diagnostic, std::string_view asset) const {
    const WarningChoice* chosen = nullptr;
    for (const CheckRule& rule : rules) {
        const auto choice =
            std::ranges::find(rule.warnings.rbegin(), rule.warnings.rend(), diagnostic.code, &WarningChoice::code);
        if (choice != rule.warnings.rend() && rule.reaches(asset)) chosen = &*choice;
    }
    const auto raise = [&](const std::string& origin) {
        diagnostic.severity = Severity::error;
        diagnostic.message += fmt::format(", which {} refuses", origin);
    };
    if (!chosen) {
        if (diagnostic.severity == Severity::warning && !strict_origin.empty()) raise(strict_origin);
    } else if (chosen->level == WarningLevel::error) {
        raise(chosen->origin);
    } else {
        diagnostic.severity = Severity::warning;
    }
    return !chosen || chosen->level != WarningLevel::ignore;
}

std::vector<Option> check_flags() {
    return {
        {"warning", "CODE=LEVEL", "Make the warnings with this code an error, or ignore them; repeatable", 0, "Checks"},
        {"budget", "KEY=N", fmt::format("Fail above this limit; repeatable: {}", join(budget_names(), ", ")), 0,
         "Checks"},
    };
}

CheckRule read_check_flags(const Arguments& arguments) {
    CheckRule rule;
    for (const std::string& text : arguments.all("warning")) {
        const auto [code, level] = split_check_flag(text, "--warning takes CODE=LEVEL, as in missing-texture=error");
        rule.warnings.push_back(make_warning_choice(to_lower(code), level, "--warning"));
        if (const auto doubt = doubt_warning_code(to_lower(code), {})) throw UsageError("{}", doubt->message);
    }
    for (const std::string& text : arguments.all("budget")) {
        const auto [key, value] = split_check_flag(text, "--budget takes KEY=N, as in triangles=20000");
        rule.limits.push_back(make_budget_limit(to_lower(key), value, "--budget"));
    }
    return rule;
}

void add_checks(PackPlan& plan, Checks checks) {
    plan.hooks_identity += checks_identity(checks);
    const auto shared = std::make_shared<const Checks>(std::move(checks));
    plan.adjust = [shared](Diagnostic& diagnostic, std::string_view asset) {
        // check_budgets has already given its own their level, knowing the asset.
        return diagnostic.code == over_budget_code || shared->adjust(diagnostic, asset);
    };
    if (std::ranges::all_of(shared->rules, [](const CheckRule& rule) { return rule.limits.empty(); })) return;
    plan.review = [shared, output = plan.output](std::span<const pack::NamedAsset> assets,
                                                 std::span<const AssetReport> reports, Diagnostics& diagnostics) {
        check_budgets(*shared, output, assets, reports, diagnostics);
    };
}

}  // namespace kiln
