#include "cli/build/depfile.h"

#include <algorithm>
#include <utility>

namespace kiln {
namespace {

// Make reads these as syntax, and Ninja would not undo the escapes that Make has for some.
bool can_be_spelled(std::string_view path) {
    const bool has_control = std::ranges::any_of(path, [](unsigned char c) { return c < ' '; });
    const bool is_archive_member = path.ends_with(')') && path.find('(') != std::string_view::npos;
    return !has_control && !is_archive_member && path.find_first_of("%=;|*?\\") == std::string_view::npos &&
           !path.starts_with('~') && !path.ends_with(' ') && !path.ends_with(':') && !path.ends_with('&');
}

std::string escaped_for_make(std::string_view path) {
    std::string text;
    for (const char c : path) {
        if (c == ' ' || c == '#' || c == ':') text += '\\';
        if (c == '$') text += '$';
        text += static_cast<unsigned char>(c) < ' ' ? '_' : c;
    }
    return text;
}

}  // namespace

std::string depfile_text(std::span<const std::string> targets, std::span<const std::string> dependencies,
                         Diagnostics& diagnostics) {
    std::vector<std::string> names;
    bool complete = true;
    for (const std::string& path : dependencies) {
        if (can_be_spelled(path)) {
            names.push_back(escaped_for_make(path));
        } else if (std::exchange(complete, false)) {
            diagnostics.warn({path}, "depfile-name",
                             "a depfile cannot spell this name; Make and Ninja will run kiln every time");
        }
    }
    if (!complete) names.emplace_back("kiln-runs-every-time");

    std::string text;
    for (const std::string& target : targets) {
        if (!can_be_spelled(target)) fail({target}, "depfile-name", "a depfile cannot spell this name; choose another");
        text.append(text.empty() ? "" : " ").append(escaped_for_make(target));
    }
    text += ':';
    for (const std::string& name : names) text.append(" \\\n  ").append(name);
    text += '\n';
    for (const std::string& name : names) text.append(name).append(":\n");
    return text;
}

}  // namespace kiln
