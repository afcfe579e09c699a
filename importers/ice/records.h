#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"
#include "formats/scene/transform.h"
#include "importers/common/max_conventions.h"

// A Flexporter file's records, already in Max's axes and with the usual quaternions. An absent ID is no_index.
namespace kiln::ice {

struct BoneWeight {
    std::uint32_t bone;  // a slot in Character Studio's list
    float weight;
    Vec3 offset;  // in the bone's space
};

struct BoneLink {
    std::uint32_t bone;
    std::uint32_t parent;
};

struct Geometry {
    Mesh mesh;                               // face_materials holds material IDs; a skin has no points yet
    bool mirrored = false;                   // in the world, faces run clockwise
    std::vector<std::uint32_t> weight_ends;  // of a skin, for each point
    std::vector<BoneWeight> weights;
    std::vector<BoneLink> skeleton;
};

struct NodeRecord {
    std::string name;
    std::size_t offset = 0;
    std::uint32_t id = no_index;
    std::uint32_t parent = no_index;
    std::uint32_t master = no_index;  // set only for an instance
    Transform transform;
    bool local = true;  // if not, transforms are the world's
    bool swapped = false;

    bool is_skin = false;
    std::uint32_t character = no_index;
    std::optional<std::uint32_t> bone;
    std::optional<Geometry> geometry;
    std::optional<Camera> camera;
    std::optional<Light> light;
};

struct UvSettings {
    UvMatrix transform{1};
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
};

struct TextureRecord {
    std::string path;
    std::size_t offset = 0;
    std::uint32_t id = no_index;
    std::optional<ImageExpression> embedded;
    UvSettings uv;
};

inline constexpr std::size_t map_slot_count = 12;

struct MaterialRecord {
    std::string name;
    std::size_t offset = 0;
    std::uint32_t id = no_index;
    std::array<std::uint32_t, map_slot_count> textures{};
    std::array<float, map_slot_count> amounts{};
    MaxSurface surface;
    bool two_sided = false;
    bool additive = false;
    std::optional<UvSettings> diffuse_uv;
    std::optional<Vec3> glow;
};

// The samples of a node's transform, or of its points, as stored: they follow their owner's `swapped`.
struct Controller {
    std::size_t offset = 0;
    std::uint32_t owner = no_index;
    std::uint32_t spacing = 1;  // frames between samples
    bool has_scale = false;
    std::vector<Transform> transforms;
    std::vector<std::vector<Vec3>> shapes;
};

struct BoneMotion {
    std::uint32_t bone = 0;
    std::vector<Transform> frames;  // never empty
};

struct Motion {
    std::string name;
    std::uint32_t character = no_index;
    bool local = true;
    std::uint32_t frame_count = 1;
    std::vector<BoneMotion> bones;
};

struct Records {
    std::string file;  // for messages, with offsets into the unpacked data
    bool is_motion_file = false;
    float frame_rate = 30;
    std::vector<NodeRecord> nodes;
    std::vector<TextureRecord> textures;
    std::vector<MaterialRecord> materials;
    std::vector<Controller> controllers;
    std::vector<Motion> motions;

    Location at(std::size_t offset) const { return {.file = file, .offset = offset}; }
};

Records read_records(const Blob& contents, const std::string& path, Diagnostics& diagnostics);

// The exporter's option for Direct3D exchanges y and z everywhere. These exchange them back.
Vec3 unswap(Vec3 vector, bool swapped);
// Also turns Max's quaternion, which is the conjugate of the usual one.
Transform from_stored(const Transform& stored, bool swapped);

}  // namespace kiln::ice
