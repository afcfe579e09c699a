#pragma once

#include "importers/vrml/census.h"
#include "importers/vrml/face_set.h"
#include "importers/vrml/materials.h"

namespace kiln::vrml {

// The scene that the walkers of both versions add to, since a file of one may inline a file of the other.
class SceneBuilder {
public:
    SceneBuilder(Library& files, Census counted)
        : library(files), report(files.report), census(std::move(counted)), materials(files, scene.materials) {}

    std::uint32_t add_node(std::string_view name, std::uint32_t parent, const Mat4& transform);
    // Call when a node has all its children. If that is just one nameless shape, the node takes over its mesh; if it
    // has no children and no name, it goes. A node that `moves` keeps its transform and its place.
    void close_node(std::uint32_t node, bool moves = false);
    // Returns no_index for a mesh with no faces.
    std::uint32_t add_mesh(Mesh mesh, std::string_view name);
    // Adds nothing if `mesh` is no_index.
    void add_shape(std::uint32_t mesh, std::string_view name, std::uint32_t parent, const Mat4& transform);
    void add_camera(const Element& camera, std::uint32_t parent, const Mat4& transform);
    void add_light(const Element& light, std::uint32_t parent, const Mat4& transform);

    Scene scene;
    Library& library;
    Report& report;
    const Census census;
    Materials materials;
    Renumberer renumberer;

private:
    std::optional<std::uint32_t> last_moving_;
};

}  // namespace kiln::vrml
