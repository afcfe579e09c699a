#pragma once

#include <functional>

#include "formats/scene/summary.h"
#include "importers/common/import_context.h"
#include "tests/support/test_files.h"

namespace kiln::test {

struct Imported {
    Scene scene;
    SceneSummary summary;
    Diagnostics diagnostics;
    Observations observations;
    std::vector<std::string> models;
};

// Imports and validates `path` from files in memory.
Imported import_files(const Files& files, const std::string& path, const ImportOptions& options = {});

// The error that `action` throws. Fails the test if it throws none.
Diagnostic error_of(const std::function<void()>& action);

// Imports `path` with the file `cut` shortened to every length in turn, and expects a valid scene or a located error.
void expect_survives_every_cut(const Files& files, const std::string& path, const std::string& cut);

}  // namespace kiln::test
