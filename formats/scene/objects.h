#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

// An object is a named node with the meshes on it and on its nameless descendants. A mesh with no named node at or
// above it is an object by itself. All of these need a valid scene.
namespace kiln {

enum class ObjectMode : std::uint8_t { keep, merge, split };

// Names each nameless object after its mesh, or else its texture: "maps/couch.tga" gives "couch". A name above all the
// meshes of a scene that has several is the scene's own, so what is under it is named in the same way.
void name_objects(Scene& scene);

// Bakes every mesh that stays still, each instance counted, into one mesh on a root node named "merged". Meshes that
// are skinned, have frames, or hang from a joint or an animated node stay as they are. So do cameras, lights and named
// empty nodes, which games use as markers.
Scene merge_objects(Scene scene);

struct SceneObject {
    std::string name;  // unique in any letter case, and fit to follow '#' in an asset's name
    Scene scene;
};

// One scene for each object, in the order of their first meshes; none if there is no mesh. Each stays where the file
// put it, and takes its ancestors, its whole skeleton and the tracks that move them. A camera, light or marker goes
// with the object that it hangs from; cameras and lights that hang from none are reported as dropped.
std::vector<SceneObject> split_objects(Scene scene, Diagnostics& diagnostics);

// The models to cook from a scene. Unless it is split, that is one, with no name.
std::vector<SceneObject> arrange_objects(Scene scene, ObjectMode mode, Diagnostics& diagnostics);

}  // namespace kiln
