#pragma once

#include <string>
#include <vector>

#include "formats/base/bytes.h"
#include "formats/scene/mesh.h"
#include "importers/idtech/game/doom_skin.h"

namespace kiln::idtech {

struct Md3Tag {
    std::string name;
    std::vector<Mat4> frames;  // with axes of unit length
};

struct Md3Surface {
    Mesh mesh;  // at rest in frame 0, with no materials; it has `frames` only if it moves
    MaterialName shader;
};

struct Md3File {
    std::vector<std::string> frame_names;  // at least one
    std::vector<Md3Tag> tags;
    std::vector<Md3Surface> surfaces;  // those with triangles
};

// `path` is for messages. Throws an Error for bad or cut-short data.
Md3File read_md3(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics);

}  // namespace kiln::idtech
