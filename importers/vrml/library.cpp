#include "importers/vrml/library.h"

#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "importers/common/inflate.h"
#include "importers/vrml/parser.h"

namespace kiln::vrml {

std::string_view url_path(std::string_view url) {
    constexpr std::string_view file_scheme = "file:";
    url = trim(url);
    if (starts_with_ignoring_case(url, file_scheme) && url.find('/') != file_scheme.size()) {
        url.remove_prefix(file_scheme.size());
    }
    return url.find("://") == std::string_view::npos ? url : url.substr(0, url.find('?'));
}

const Document& Library::load(const std::string& path) {
    const std::string key = normal_path(path);
    if (const auto found = documents_.find(key); found != documents_.end()) return found->second;
    Blob contents = context.files.read(path);
    if (is_gzip(contents.bytes())) contents = inflate_bytes(contents.bytes(), {.file = path});
    Document& document = documents_.emplace(key, Document{.text = TextFile(path, contents)}).first->second;
    parse_document(document, *this);
    document.open = false;
    return document;
}

const Document* Library::load_url(std::string_view url, Place named_at) {
    const std::string_view name = url_path(url);
    const Location location = named_at.locate();
    std::optional<std::string> path = context.resolver.find(name, location);
    if (const std::size_t mark = name.rfind('#'); !path && mark != std::string_view::npos) {
        path = context.resolver.find(name.substr(0, mark), location);
    }
    if (!path) return nullptr;
    // The search drops leading folders, so a missing "parts/room.wrl" would find the "room.wrl" that names it.
    const std::string as_written = join_path(parent_folder(location.file), tidy_file_name(name));
    const bool is_itself = normal_path(*path) == normal_path(location.file);
    if (is_itself && !equal_ignoring_case(parent_folder(as_written), parent_folder(*path))) return nullptr;
    const Descent descent(*this, named_at);
    return &load(*path);
}

const Document* Library::inlined(const Element& element) {
    const Value* urls = element.find(element.version == Version::vrml1 ? "name" : "url");
    if (!urls) return nullptr;
    if (const auto found = inlined_.find(urls); found != inlined_.end()) return found->second;
    std::string_view first;
    for (const std::string& url : urls->texts) {
        if (const Document* document = load_url(url, urls->place)) return inlined_[urls] = document;
        if (first.empty()) first = trim(url);
    }
    if (!first.empty()) {
        report.warn(urls->place, "missing-file",
                    fmt::format("no file '{}' in {} (--root adds a folder; URLs are never fetched); left out", first,
                                context.resolver.searched_folders({.file = urls->place.file->path()})));
    }
    return inlined_[urls] = nullptr;
}

}  // namespace kiln::vrml
