#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

// The parts of a 3DS file that Assimp loses before its caller can see them: which corners share a vertex, smoothing
// masks, node numbers, each instance's pivot and spline settings.
namespace kiln::three_ds {

struct FaceGroup {
    std::string material;
    std::vector<std::uint16_t> faces;
    Location location;
};

enum class ObjectKind : std::uint8_t { mesh, camera, light };

struct Object {
    ObjectKind kind = ObjectKind::mesh;
    std::string name;
    Location location;

    Mesh mesh;  // as stored, with no materials yet
    std::vector<FaceGroup> groups;
    Mat4 matrix{1};  // the world transform with which the mesh was stored

    Vec3 position{0};  // of a camera or light
    std::optional<Vec3> target;
    float roll = 0;  // degrees
    Camera camera;
    Light light;
};

// A key of a Kochanek-Bartels spline.
struct Key {
    std::int32_t frame = 0;
    float tension = 0;
    float continuity = 0;
    float bias = 0;
    float ease_to = 0;
    float ease_from = 0;
    Vec3 value{0};  // for a rotation, the step from the key before: its axis times its anticlockwise angle
};

// Frames always rise.
using Track = std::vector<Key>;

struct KeyNode {
    ObjectKind kind = ObjectKind::mesh;
    bool is_target = false;  // of the camera or spot light of the same name
    Location location;
    std::uint32_t id = 0;
    std::optional<std::uint32_t> parent_id;
    std::string object;
    std::string instance;  // its own name, if it is a dummy or a further instance
    Vec3 pivot{0};
    Track position;
    Track rotation;
    Track scale;
    Track roll;  // degrees, in x
};

struct StoredMaterial {
    std::string name;
    ByteSpan chunk;  // without its header
    Location location;
};

struct File {
    std::vector<StoredMaterial> materials;
    std::vector<Object> objects;
    std::vector<KeyNode> nodes;
    std::optional<std::array<std::int32_t, 2>> segment;  // the first and last frame
};

// Throws an Error with a byte offset. The result points into `bytes`.
File read_3ds_file(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics);

}  // namespace kiln::three_ds
