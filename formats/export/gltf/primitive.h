#pragma once

#include "formats/export/gltf/document.h"
#include "formats/export/pieces.h"

namespace kiln::gltf {

// `to_node` takes the piece's vertices to the space of its glTF node. `joint_of_binding` is for a skin.
Json describe_primitive(const pack::ModelView& model, const exporting::Piece& piece, const pack::Affine& to_node,
                        std::span<const std::uint32_t> joint_of_binding, Document& document);

}  // namespace kiln::gltf
