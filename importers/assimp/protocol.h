#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

// What kiln and kiln-import say to each other. kiln sends an ImportRequest, then answers each WorkerMessage that wants
// a file with an optional ServedFile, until one comes that wants none.
namespace kiln::assimp {

enum class Format : std::uint8_t { three_ds, gltf, fbx, collada, ply, stl, lwo, directx, count };

struct ServedFile {
    std::string path;
    Blob contents;
};

struct ImportRequest {
    Format format = Format::gltf;
    ServedFile source;
    std::vector<std::uint64_t> limits;  // in the order of Limit
};

struct WorkerMessage {
    std::optional<std::string> wanted_file;  // as the model names it
    // The scene's image files are all `missing` leaves, named as written, for kiln to find. For 3DS it holds only the
    // file's materials, in order.
    Scene scene;
    std::vector<Diagnostic> warnings;
    std::optional<Diagnostic> error;
};

}  // namespace kiln::assimp
