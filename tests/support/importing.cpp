#include "tests/support/importing.h"

#include <gtest/gtest.h>

#include "importers/registry.h"

namespace kiln::test {

Imported import_files(const Files& files, const std::string& path, const ImportOptions& options) {
    Imported imported;
    MemoryTree tree(files);
    ImportRun run(tree);
    FileSource source(tree, &imported.observations);
    ImportContext context(run, source, imported.diagnostics, options, path);
    ImportedModel model = import_model(context);
    imported.summary = summarize(model.scene);
    imported.scene = std::move(model.scene);
    imported.models = std::move(model.models);
    return imported;
}

Diagnostic error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.diagnostic();
    }
    ADD_FAILURE() << "expected an error, and there was none";
    return {};
}

void expect_survives_every_cut(const Files& files, const std::string& path, const std::string& cut) {
    Files shortened = files;
    for (std::string& contents = shortened.at(cut); !contents.empty();) {
        contents.pop_back();
        try {
            import_files(shortened, path);
        } catch (const Error& error) {
            const Location& location = error.diagnostic().location;
            ASSERT_TRUE(!location.file.empty() && (location.line != 0 || location.offset))
                << "cut to " << contents.size() << " bytes: " << error.what();
        }
    }
}

}  // namespace kiln::test
