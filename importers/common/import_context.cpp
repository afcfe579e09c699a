#include "importers/common/import_context.h"

#include "formats/base/paths.h"
#include "importers/image/read_image.h"

namespace kiln {

ImportContext::ImportContext(ImportRun& shared, FileSource& source_files, Diagnostics& messages, ImportOptions chosen,
                             std::string source_path)
    : run(shared),
      files(source_files),
      diagnostics(messages),
      options(std::move(chosen)),
      path(std::move(source_path)),
      resolver(files, diagnostics, parent_folder(path), options.roots) {}

std::optional<std::string> ImportContext::look_for_image(std::string_view name, const Location& named_at) {
    return resolver.find(name, named_at, image_extensions);
}

ImageExpression ImportContext::find_image(std::string_view name, TextureRole role, const Location& named_at) {
    if (std::optional<std::string> found = look_for_image(name, named_at)) return file_image(std::move(*found));
    return report_missing_image(name, role, named_at);
}

ImageExpression ImportContext::report_missing_image(std::string_view name, TextureRole role, const Location& named_at) {
    diagnostics.warn(named_at, "missing-texture",
                     "no image '{}' in {} (-v lists every path tried; --root adds a folder); using {}", name,
                     resolver.searched_folders(named_at),
                     holds_color(role) ? "a magenta checker" : fmt::format("a neutral {} map", to_string(role)));
    return missing_image(std::string(name));
}

}  // namespace kiln
