#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/scene/scene.h"
#include "importers/common/max_conventions.h"
#include "importers/common/text_file.h"

// An ASE file as written. Offsets point into its text.
namespace kiln::ase {

struct Map {
    TextureRole role = TextureRole::base_color;
    std::string bitmap;  // empty for a procedural map
    std::size_t offset = 0;
    float amount = 1;
    Vec2 uv_offset{0};
    Vec2 tiling{1};
    float angle = 0;
};

struct MaterialBlock {
    std::string name;
    std::size_t offset = 0;
    MaxSurface surface;
    bool two_sided = false;
    std::vector<Map> maps;
    std::vector<MaterialBlock> submaterials;
};

struct StoredNormal {
    std::uint32_t face;  // no_index where the file has one normal for each vertex
    std::uint32_t point;
    Vec3 normal;
};

struct MeshBlock {
    std::int64_t tick = 0;
    Mesh mesh;  // in world space, with sound indices; face_materials holds material IDs, and weights name `bones`
    std::vector<std::vector<StoredNormal>> normal_runs;  // in file order, as they were parsed; none is empty
    std::vector<std::string> bones;
};

// Times are in ticks, and values are relative to the parent.
struct Motion {
    Keys<Vec3> positions;
    Keys<Quat> rotations;  // absolute, where the file has steps
    Keys<Vec3> scales;

    bool empty() const { return positions.empty() && rotations.empty() && scales.empty(); }
};

struct Object {
    std::string name;
    std::string parent;
    std::size_t offset = 0;
    Mat4 world{1};
    std::optional<MeshBlock> still;
    std::vector<MeshBlock> frames;
    Motion motion;
    std::optional<std::uint32_t> material;
    std::optional<Vec3> wire_color;
    std::optional<Camera> camera;
    std::optional<Light> light;
};

struct Document {
    std::int64_t first_frame = 0;
    std::int64_t last_frame = 0;
    float frame_rate = 30;
    float ticks_per_frame = 160;
    std::map<std::uint32_t, MaterialBlock> materials;
    std::vector<Object> objects;
};

Document parse(const TextFile& file, Diagnostics& diagnostics);

}  // namespace kiln::ase
