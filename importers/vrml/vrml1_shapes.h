#pragma once

#include "importers/vrml/scene_builder.h"

namespace kiln::vrml {

// The part of VRML 1.0's traversal state that decides what mesh a shape gives. Each is the latest node of its type.
struct Properties {
    const Element* coordinates = nullptr;
    const Element* normals = nullptr;
    const Element* uvs = nullptr;
    const Element* material = nullptr;
    const Element* material_binding = nullptr;
    const Element* normal_binding = nullptr;
    const Element* hints = nullptr;
    const Element* light_model = nullptr;
    const Element* texture = nullptr;  // null unless it has an image
    Mat3 texture_matrix{1};
};

// Returns the index of a new mesh, or no_index if the shape has no faces.
std::uint32_t add_vrml1_mesh(const Element& shape, const Properties& properties, SceneBuilder& builder);

}  // namespace kiln::vrml
