#pragma once

#include "cli/batch/sources.h"
#include "cli/batch/workspace.h"
#include "cli/console/console.h"
#include "cli/settings/rules.h"
#include "formats/pack/io/linker.h"

namespace kiln {

struct AssetReport {
    enum class Status : std::uint8_t {
        cooked,
        failed,
        cached,
        outdated,     // a dry run found that it needs cooking
        other_shard,  // left to another share of the build
    };

    std::string name;
    std::string source;
    pack::AssetType type{};
    Status status = Status::cooked;
    std::string reason;                   // why it was not taken from the cache; for --explain and --dry-run
    std::vector<Diagnostic> diagnostics;  // the warnings and errors of its job
};

struct BatchResult {
    bool failed = false;
    std::vector<pack::NamedAsset> assets;  // the good ones, with a stand-in for each failed texture that they use
    std::vector<AssetReport> reports;      // sorted by name
    std::vector<std::string> skipped;      // files in the folders that no asset came from
};

// Cooks the sources and the textures that they use, in parallel, going on past failures. A file that was only found
// in a folder is not cooked by itself if it is part of another source: a model's image, or a mesh that a script names.
BatchResult cook_batch(Workspace& workspace, const FoundSources& found, RuleBook& rules, bool strict, Console& console);

}  // namespace kiln
