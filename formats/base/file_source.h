#pragma once

#include <map>
#include <optional>
#include <string>

#include "formats/base/file_tree.h"
#include "formats/base/hash.h"

namespace kiln {

// Something that a job asked about the world. Its result stands for as long as every answer stays the same.
struct Question {
    enum class Kind : std::uint8_t {
        contents,     // what does the file `path` hold?
        file,         // which file, if any, is `name` below the folder `path`?
        folder,       // the same for a folder
        listing,      // which entries of the folder `path` match the glob `name`?
        declaration,  // what do the scripts of the root `path` declare as `name`?
    };
    Kind kind = Kind::contents;
    std::string path;
    std::string name;
    auto operator<=>(const Question&) const = default;
};

// The hash of each answer. All zeros stands for "there is none".
using Observations = std::map<Question, Hash>;

// One job's only way to its sources. It records what was read, and what was looked for and not found: extension
// probing, search roots and stand-ins all depend on absence. Not thread-safe.
class FileSource {
public:
    // With no `record`, nothing is hashed or kept.
    explicit FileSource(FileTree& tree, Observations* record = nullptr) : tree_(tree), record_(record) {}

    // Throws an Error if the file cannot be read.
    Blob read(const std::string& path);

    // Follows `relative` down from `folder`, preferring the exact letter case at each part but taking any.
    // Returns the path as the disk spells it.
    std::optional<std::string> find_file(const std::string& folder, std::string_view relative);
    std::optional<std::string> find_folder(const std::string& folder, std::string_view relative);

    // Sorted by name; empty if there is no such folder. The job depends only on the entries that match.
    std::vector<FolderEntry> list(const std::string& folder, std::string_view glob = "*");

    // For what is worked out once a run and shared, such as an index of scripts: read that through a FileSource of
    // its own over tree(), and record here just the answer that this job used.
    void record(Question question, const Hash& answer);
    FileTree& tree() const { return tree_; }

private:
    std::optional<std::string> find(Question::Kind kind, const std::string& folder, std::string_view relative);

    FileTree& tree_;
    Observations* record_;
};

}  // namespace kiln
