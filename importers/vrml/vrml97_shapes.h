#pragma once

#include "importers/vrml/animation.h"

namespace kiln::vrml {

// The meshes of VRML 97's Shape nodes. Shapes with the same geometry node and equal appearances share one.
class Vrml97Shapes {
public:
    Vrml97Shapes(SceneBuilder& builder, Animator& animator) : builder_(builder), animator_(animator) {}

    // no_index if the shape has no faces.
    std::uint32_t mesh_of(const Element& shape);

private:
    Look look_of(const Element* appearance, const Element& geometry);
    Mesh make_mesh(const Element& geometry, bool textured);
    Mesh indexed_mesh(const Element& geometry, bool textured);
    void add_colors(FaceSet& set, const Element& geometry);

    SceneBuilder& builder_;
    Animator& animator_;
    std::map<std::pair<const Element*, std::uint32_t>, std::uint32_t> by_geometry_and_material_;
};

}  // namespace kiln::vrml
