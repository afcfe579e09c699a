#pragma once

#include "cli/settings/setting_table.h"

namespace kiln {

// Settings for the assets whose names match a glob.
struct Rule {
    std::string glob;
    std::vector<Assignment> assignments;
    Location written_at;  // empty for the command line
};

// "GLOB:key=value", or "GLOB:key" for a flag. Throws a UsageError.
Rule parse_rule(std::string_view text);

// Gives each asset its settings: the defaults, then every rule that matches, in order. Not thread-safe.
class RuleBook {
public:
    RuleBook(const std::vector<Assignment>& defaults, std::vector<Rule> rules);

    // A model, or an image that is a source itself. A rule for "a.def" also matches "a.def#b".
    CookSettings for_source(std::string_view name);
    // A rule reaches it by the texture's own name or by the model's.
    CookSettings for_texture_of(std::string_view model, std::string_view texture);

    // Whether each rule has matched anything yet.
    const std::vector<bool>& used() const { return used_; }
    void warn_about_unused_rules(Diagnostics& diagnostics) const;

private:
    CookSettings with_rules(CookSettings settings, std::initializer_list<std::string_view> names);

    CookSettings source_defaults_;
    CookSettings texture_defaults_;
    std::vector<Rule> rules_;
    std::vector<bool> used_;
};

}  // namespace kiln
