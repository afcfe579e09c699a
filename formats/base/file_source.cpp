#include "formats/base/file_source.h"

#include "formats/base/diagnostics.h"
#include "formats/base/glob.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"

namespace kiln {
namespace {

// Tries every spelling of each part, since "Maps" and "maps" can lie side by side.
std::optional<std::string> descend(FileTree& tree, const std::string& folder, std::span<const std::string_view> parts,
                                   bool want_folder) {
    if (parts.empty()) return want_folder && tree.list(folder) ? std::optional(folder) : std::nullopt;
    if (parts[0] == "." || parts[0] == ".." || parts[0].empty()) {
        return descend(tree, join_path(folder, parts[0]), parts.subspan(1), want_folder);
    }
    const Listing* listing = tree.list(folder);
    if (!listing) return std::nullopt;
    for (const FolderEntry* entry : listing->matching(parts[0])) {
        std::string path = join_path(folder, entry->name);
        if (parts.size() == 1 && !want_folder && !entry->is_folder) return path;
        if (auto found = descend(tree, path, parts.subspan(1), want_folder)) return found;
    }
    return std::nullopt;
}

}  // namespace

Blob FileSource::read(const std::string& path) {
    try {
        Blob contents = tree_.read(path);
        if (record_) record({Question::Kind::contents, path}, hash_bytes(contents.bytes()));
        return contents;
    } catch (const Error&) {
        record({Question::Kind::contents, path}, {});
        throw;
    }
}

std::optional<std::string> FileSource::find_file(const std::string& folder, std::string_view relative) {
    return find(Question::Kind::file, folder, relative);
}

std::optional<std::string> FileSource::find_folder(const std::string& folder, std::string_view relative) {
    return find(Question::Kind::folder, folder, relative);
}

std::optional<std::string> FileSource::find(Question::Kind kind, const std::string& folder, std::string_view relative) {
    const std::string name = normal_path(relative);
    std::optional<std::string> found = descend(tree_, folder, split(name, '/'), kind == Question::Kind::folder);
    if (record_) record({kind, folder, name}, found ? hash_text(relative_path(*found, folder)) : Hash{});
    return found;
}

std::vector<FolderEntry> FileSource::list(const std::string& folder, std::string_view glob) {
    std::vector<FolderEntry> matches;
    std::string answer;
    if (const Listing* listing = tree_.list(folder)) {
        for (const FolderEntry& entry : listing->entries()) {
            if (glob != "*" && !matches_glob(glob, entry.name)) continue;
            matches.push_back(entry);
            answer.append(entry.name).push_back(entry.is_folder ? '/' : '\0');
        }
    }
    record({Question::Kind::listing, folder, std::string(glob)}, matches.empty() ? Hash{} : hash_text(answer));
    return matches;
}

void FileSource::record(Question question, const Hash& answer) {
    // The first answer stays: if a file changed while the job ran, the record must not match the later contents.
    if (record_) record_->try_emplace(std::move(question), answer);
}

}  // namespace kiln
