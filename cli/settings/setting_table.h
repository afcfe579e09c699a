#pragma once

#include "cli/console/command.h"
#include "cli/settings/setting.h"

namespace kiln {

const std::vector<Setting>& all_settings();

// A setting and a value that is known to suit it.
struct Assignment {
    const Setting* setting = nullptr;
    std::string value;
};

// Takes "no-mips" for "mips" turned round, and underscores for hyphens. Throws a UsageError for an unknown key, with
// a suggestion, or for a value that does not suit it.
Assignment make_assignment(std::string_view key, std::string_view value);

bool affects_models(const Setting& setting);
bool affects_textures(const Setting& setting);

using SettingFilter = bool (*)(const Setting&);
// Every chosen setting with its value, defaults included: equal exactly when a job would do the same.
std::string settings_identity(const CookSettings& settings, SettingFilter chosen);

// The flags for a command, and what a user gave them.
std::vector<Option> setting_options(SettingFilter chosen);
std::vector<Assignment> read_assignments(const Arguments& arguments, SettingFilter chosen);
CookSettings read_settings(const Arguments& arguments, SettingFilter chosen);

}  // namespace kiln
