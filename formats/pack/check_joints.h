#pragma once

#include "formats/pack/model_view.h"

namespace kiln::pack {

// Throws a FormatError if the vertex, which must exist, names a joint outside the draw's palette.
void check_joints(const AssetReader& reader, const ModelView& model, const MeshView& mesh, const Draw& draw,
                  std::uint32_t vertex);

}  // namespace kiln::pack
