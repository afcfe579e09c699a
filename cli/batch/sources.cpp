#include "cli/batch/sources.h"

#include <algorithm>
#include <filesystem>

#include "formats/base/glob.h"
#include "formats/base/paths.h"
#include "importers/common/text_file.h"
#include "importers/registry.h"

namespace kiln {
namespace {

bool matches_any(const std::vector<std::string>& globs, std::string_view name) {
    return std::ranges::any_of(globs, [&](const std::string& glob) { return matches_glob(glob, name); });
}

// With links followed, for a folder on disk.
std::string real_folder(const std::string& folder) {
    std::error_code not_on_disk;
    const std::filesystem::path real = std::filesystem::canonical(folder, not_on_disk);
    return not_on_disk ? folder : real.native();
}

class SourceFinder {
public:
    SourceFinder(FileSource& files, const SourceFilter& filter, Diagnostics& diagnostics)
        : files_(files), filter_(filter), diagnostics_(diagnostics) {}

    void add(const std::string& path) {
        if (files_.tree().list(path)) {
            walk(path, path, "");
            return;
        }
        const std::string folder = parent_folder(path);
        const std::optional<std::string> file = files_.find_file(folder, file_name(path));
        if (!file) {
            diagnostics_.add({Severity::error, {path}, "cannot-read", "there is no such file or folder"});
        } else if (filter_.accepts(file_name(*file))) {
            // Images are known by their content, so a file with any other name may still be one.
            const Source::Kind kind = find_model_format(*file) ? Source::Kind::model : Source::Kind::image;
            found_.sources.push_back({*file, to_utf8(file_name(*file)), folder, kind, true});
        }
    }

    FoundSources finish() {
        std::ranges::stable_sort(found_.sources, {}, &Source::name);
        std::vector<Source> unique;
        for (Source& source : found_.sources) {
            if (unique.empty() || unique.back().name != source.name) {
                unique.push_back(std::move(source));
            } else if (absolute_path(unique.back().path) == absolute_path(source.path)) {
                unique.back().named_directly |= source.named_directly;
            } else {
                diagnostics_.add({Severity::error,
                                  {source.path},
                                  "duplicate-name",
                                  fmt::format("this and '{}' would both be the asset '{}'; name a folder that holds "
                                              "both, or --exclude one",
                                              unique.back().path, source.name)});
            }
        }
        found_.sources = std::move(unique);
        return std::move(found_);
    }

private:
    void walk(const std::string& base, const std::string& folder, const std::string& prefix) {
        std::string real = real_folder(folder);
        if (std::ranges::find(open_folders_, real) != open_folders_.end()) {
            diagnostics_.warn({folder}, "link-loop", "this links back to a folder that holds it; not followed");
            return;
        }
        if (!files_.tree().list(folder))
            diagnostics_.add({Severity::error, {folder}, "cannot-read", "cannot list the folder"});
        open_folders_.push_back(std::move(real));
        for (const FolderEntry& entry : files_.list(folder)) {
            if (entry.name.starts_with('.')) continue;
            const std::string name = prefix + to_utf8(entry.name);
            const std::string path = join_path(folder, entry.name);
            if (entry.is_folder) {
                walk(base, path, fmt::format("{}/", name));
            } else if (filter_.accepts(name)) {
                add_found_file({path, name, base});
            }
        }
        open_folders_.pop_back();
    }

    void add_found_file(Source source) {
        if (!find_model_format(source.path)) source.kind = Source::Kind::image;
        if (source.kind == Source::Kind::model || has_image_extension(source.path)) {
            found_.sources.push_back(std::move(source));
        } else {
            found_.ignored.push_back(std::move(source.path));
        }
    }

    FileSource& files_;
    const SourceFilter& filter_;
    Diagnostics& diagnostics_;
    FoundSources found_;
    std::vector<std::string> open_folders_;
};

}  // namespace

bool SourceFilter::accepts(std::string_view name) const {
    return (includes.empty() || matches_any(includes, name)) && !matches_any(excludes, name);
}

FoundSources find_sources(FileSource& files, const std::vector<std::string>& paths, const SourceFilter& filter,
                          Diagnostics& diagnostics) {
    SourceFinder finder(files, filter, diagnostics);
    for (const std::string& path : paths) finder.add(normal_path(path));
    return finder.finish();
}

}  // namespace kiln
