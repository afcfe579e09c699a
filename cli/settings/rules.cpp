#include "cli/settings/rules.h"

#include <algorithm>

#include "cli/console/usage_error.h"
#include "formats/base/glob.h"
#include "formats/base/strings.h"

namespace kiln {

Rule parse_rule(std::string_view text) {
    const std::size_t equals = text.find('=', text.find(':'));
    const std::size_t colon = text.rfind(':', equals);
    if (colon == std::string_view::npos || colon == 0) {
        throw UsageError("--set takes GLOB:key=value, as in '*.obj:scale=0.01', not '{}'", text);
    }
    const std::string_view key = text.substr(0, equals).substr(colon + 1);
    const std::string_view value = equals == std::string_view::npos ? "true" : trim(text.substr(equals + 1));
    return {std::string(trim(text.substr(0, colon))), {make_assignment(key, value)}};
}

RuleBook::RuleBook(const std::vector<Assignment>& defaults, std::vector<Rule> rules)
    : rules_(std::move(rules)), used_(rules_.size()) {
    for (const Assignment& each : defaults) {
        each.setting->set(source_defaults_, each.value);
        if (each.setting->affects != Affects::source_images) each.setting->set(texture_defaults_, each.value);
    }
}

CookSettings RuleBook::for_source(std::string_view name) {
    return with_rules(source_defaults_, {name});
}

CookSettings RuleBook::for_texture_of(std::string_view model, std::string_view texture) {
    return with_rules(texture_defaults_, {model, texture});
}

CookSettings RuleBook::with_rules(CookSettings settings, std::initializer_list<std::string_view> names) {
    for (std::size_t i = 0; i < rules_.size(); ++i) {
        const std::string& glob = rules_[i].glob;
        const bool matches = std::ranges::any_of(names, [&](std::string_view name) {
            return matches_glob(glob, name) || matches_glob(glob, name.substr(0, name.rfind('#')));
        });
        if (!matches) continue;
        used_[i] = true;
        for (const Assignment& each : rules_[i].assignments) each.setting->set(settings, each.value);
    }
    return settings;
}

void RuleBook::warn_about_unused_rules(Diagnostics& diagnostics) const {
    for (std::size_t i = 0; i < rules_.size(); ++i) {
        if (used_[i]) continue;
        diagnostics.warn(rules_[i].written_at, "unused-rule",
                         "no asset's name matches '{}', so its settings did nothing; names start below the {} folder",
                         rules_[i].glob, rules_[i].written_at.file.empty() ? "source" : "recipe's");
    }
}

}  // namespace kiln
