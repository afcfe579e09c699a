#pragma once

#include "formats/scene/scene.h"
#include "importers/idtech/game/doom_skin.h"

namespace kiln::idtech {

struct Md5Model {
    // Its first nodes are the joints of its one skin, in order. It has no materials yet.
    Scene scene;
    std::vector<MaterialName> materials;  // for each mesh

    std::span<const Node> joints() const { return std::span(scene.nodes).first(scene.skins[0].joints.size()); }
};

// `offset` moves the whole model.
Md5Model read_md5_mesh(const TextFile& file, Vec3 offset, Diagnostics& diagnostics);

}  // namespace kiln::idtech
