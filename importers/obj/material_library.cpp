#include "importers/obj/material_library.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/base/name_folding.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "importers/obj/mtl.h"

namespace kiln::obj {

std::vector<std::string> MaterialLibrary::load(std::string_view names, const Location& named_at) {
    const std::string_view uncommented = before_possible_comment(names);
    // A list is cut after each ".mtl", so that its names may hold spaces too.
    std::vector<std::string_view> listed;
    const char* start = nullptr;
    for (const std::string_view word : split_words(uncommented)) {
        if (!start) start = word.data();
        if (!ends_with_ignoring_case(word, ".mtl") && !ends_with_ignoring_case(word, ".mtl\"")) continue;
        listed.emplace_back(std::exchange(start, nullptr), word.data() + word.size());
    }
    if (start) listed.emplace_back(start, uncommented.data() + uncommented.size());

    // Taken whole, "a/one.mtl b/two.mtl" would be found as two.mtl once its leading folders were dropped.
    const bool may_be_one_file = listed.size() <= 1 || names.find_first_of("/\\") == std::string_view::npos;
    if (may_be_one_file && load_named(names, named_at)) return {};
    std::vector<std::string> missing;
    for (const std::string_view name : listed) {
        if (load_named(name, named_at)) continue;
        bool found_any = false;
        for (const std::string_view word : split_words(name)) found_any |= word != name && load_named(word, named_at);
        if (!found_any) missing.emplace_back(name);
    }
    return missing;
}

bool MaterialLibrary::load_named(std::string_view name, const Location& named_at) {
    constexpr std::array<std::string_view, 1> extension = {".mtl"};
    const std::optional<std::string> path = context_.resolver.find(name, named_at, extension);
    if (!path || *path == context_.path) return false;
    read(*path);
    return true;
}

void MaterialLibrary::load_default() {
    const std::string name = fmt::format("{}.mtl", file_stem(context_.path));
    if (const auto path = context_.files.find_file(parent_folder(context_.path), name)) read(*path);
}

void MaterialLibrary::read(const std::string& path) {
    if (std::ranges::find(files_, path, &TextFile::path) != files_.end()) return;
    const TextFile& file = files_.emplace_back(context_.read_text(path));
    Definition* current = nullptr;
    for (std::size_t position = 0; position < file.text().size();) {
        Statement statement = read_statement(file.text(), position);
        if (statement.keyword == "newmtl") {
            const std::string name(name_in(statement.rest));
            const auto [entry, is_new] = definitions_.try_emplace(name, Definition{&file, name});
            current = is_new ? &entry->second : nullptr;
            by_folded_name_.try_emplace(fold_name(name), current);
            if (is_new) continue;
            context_.diagnostics.note(file.locate(statement.offset), "duplicate-material",
                                      "material '{}' is defined again; using the first", name);
        } else if (current && !statement.keyword.empty()) {
            current->statements.push_back(std::move(statement));
        }
    }
}

std::optional<Material> MaterialLibrary::make(std::string_view name) {
    const Definition* definition = nullptr;
    if (const auto exact = definitions_.find(name); exact != definitions_.end()) {
        definition = &exact->second;
    } else if (const auto folded = by_folded_name_.find(fold_name(name)); folded != by_folded_name_.end()) {
        definition = folded->second;
    } else if (const auto uncommented = definitions_.find(before_possible_comment(name));
               uncommented != definitions_.end()) {
        definition = &uncommented->second;
    }
    if (!definition) return std::nullopt;
    return read_material(context_, *definition->file, definition->name, definition->statements);
}

}  // namespace kiln::obj
