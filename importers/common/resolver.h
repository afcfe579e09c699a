#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/base/diagnostics.h"
#include "formats/base/file_source.h"

namespace kiln {

// Finds the files that a model names, as they were named on the artist's machine. docs/formats.md gives the order.
// It looks only below its bases, so the answer never depends on what else the machine holds.
class Resolver {
public:
    Resolver(FileSource& files, Diagnostics& diagnostics, std::string model_folder, std::vector<std::string> roots);

    // A game root or an archive, searched after those added before it.
    void add_root(const std::string& root);
    const std::vector<std::string>& roots() const { return roots_; }

    // `named_at` is where the name is written: that file's folder is searched first. If the name is not found as it
    // is, each of `extensions` (with its dot) is tried in place of its own and after it. What was tried becomes a note.
    std::optional<std::string> find(std::string_view name, const Location& named_at,
                                    std::span<const std::string_view> extensions = {});

    // "'a', 'b' and 'c'": the folders that find() searches, for a warning.
    std::string searched_folders(const Location& named_at) const;

private:
    struct Search;

    std::vector<std::string> bases(const Location& named_at) const;
    std::optional<std::string> find_spelling(Search& search, const std::string& path);

    FileSource& files_;
    Diagnostics& diagnostics_;
    std::string model_folder_;
    std::vector<std::string> roots_;
};

// A name as a relative path: no quotes, backslashes, URL scheme, server or drive.
std::string tidy_file_name(std::string_view name);

}  // namespace kiln
