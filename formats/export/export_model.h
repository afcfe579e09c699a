#pragma once

#include <string>
#include <vector>

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"
#include "formats/pack/model_view.h"

namespace kiln {

// One level of one model of a pack.
struct ExportSource {
    const pack::Reader& pack;
    const pack::ModelView& model;
    std::uint32_t level = 0;
    std::string stem;  // of the main file, and the start of the names of those beside it
};

struct ExportedFile {
    std::string name;  // with no folder
    Bytes contents;
};

// Each gives the main file first, then any that belong beside it, and warns of what its format cannot hold.

// Binary glTF 2.0, with its textures inside.
std::vector<ExportedFile> export_glb(const ExportSource& source, Diagnostics& diagnostics);
// The model at rest, with an MTL library and PNG textures.
std::vector<ExportedFile> export_obj(const ExportSource& source, Diagnostics& diagnostics);
// The cooked buffers as they are, behind the header of vbo_layout.h, with PNG textures.
std::vector<ExportedFile> export_vbo(const ExportSource& source, Diagnostics& diagnostics);

// One part of a path that is safe on any system: never empty, "." or "..", and with no separator or control character.
std::string safe_file_name(std::string_view name);

}  // namespace kiln
