#pragma once

#include "cli/checks/checks.h"

namespace kiln {

inline constexpr std::string_view over_budget_code = "over-budget";

// Adds an error, with the figure and the limit, for each limit that is broken. A rule reaches a texture
// by its own name or by a model's, and a texture must suit every model that uses it. `reports` are sorted by name.
void check_budgets(const Checks& checks, const std::string& output, std::span<const pack::NamedAsset> assets,
                   std::span<const AssetReport> reports, Diagnostics& diagnostics);

}  // namespace kiln
