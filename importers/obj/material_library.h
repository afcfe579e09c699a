#pragma once

#include <deque>
#include <map>

#include "importers/common/import_context.h"
#include "importers/obj/statements.h"

namespace kiln::obj {

// The materials of every library that a model names. A definition is only interpreted when it is asked for, so an
// unused one costs no search and gives no warning.
class MaterialLibrary {
public:
    explicit MaterialLibrary(ImportContext& context) : context_(context) {}

    // What follows `mtllib`: one file, or else a list. Returns the names that were not found.
    std::vector<std::string> load(std::string_view names, const Location& named_at);
    // The library named after the model, if there is one.
    void load_default();
    bool empty() const { return files_.empty(); }

    // Empty if no library defines it.
    std::optional<Material> make(std::string_view name);

private:
    struct Definition {
        const TextFile* file;
        std::string name;
        std::vector<Statement> statements;
    };

    bool load_named(std::string_view name, const Location& named_at);
    void read(const std::string& path);

    ImportContext& context_;
    std::deque<TextFile> files_;
    std::map<std::string, Definition, std::less<>> definitions_;
    std::map<std::string, const Definition*> by_folded_name_;
};

}  // namespace kiln::obj
