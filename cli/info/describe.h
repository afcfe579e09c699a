#pragma once

#include "cookers/image/cook_texture.h"
#include "formats/base/json.h"
#include "formats/base/strings.h"
#include "formats/pack/io/pack_file.h"
#include "importers/common/import_context.h"
#include "importers/image/read_image.h"

namespace kiln {

// The same facts for a script and for a person. docs/command-line.md lists the JSON fields.
struct Description {
    Json json = Json::object();
    std::string text;

    // Names from files are safe to pass.
    template <class... Arguments>
    void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        text.append(printable(fmt::vformat(format, fmt::make_format_args(arguments...)))).push_back('\n');
    }
};

// `load` is for telling whether an image in a bump slot is a height map or a normal map.
Description describe_model(const ImportedModel& model, const ImageLoader& load);
Description describe_image(const ImportedImage& imported);
// Lists what `kiln cook` would start from in a folder or an archive, and imports none of it.
Description describe_folder(FileSource& files, const std::string& path, Diagnostics& diagnostics);
Description describe_pack(const pack::PackFile& file);

}  // namespace kiln
