#include "importers/assimp/3ds/read_objects.h"

#include <algorithm>
#include <cmath>

#include "formats/base/portable_math.h"

namespace kiln::three_ds {
namespace {

void read_faces(ByteReader& in, Object& object) {
    Mesh& mesh = object.mesh;
    const std::size_t count = in.checked_count(in.u16(), 8, "faces");
    mesh.corners.clear();
    object.groups.clear();
    for (std::size_t face = 0; face < count; ++face) {
        for (int corner = 0; corner < 3; ++corner) mesh.corners.push_back(in.u16());
        in.skip(2);  // which edges the editor shows
    }
    mesh.face_smoothing.assign(count, 0);
    while (has_chunk(in)) {
        Chunk chunk = next_chunk(in);
        if (chunk.id == ChunkId::smoothing) {
            const std::size_t stored = std::min(count, chunk.body.remaining() / 4);
            for (std::size_t face = 0; face < stored; ++face) mesh.face_smoothing[face] = chunk.body.u32();
        } else if (chunk.id == ChunkId::face_material) {
            FaceGroup group{.material = read_name(chunk.body), .location = chunk.location};
            group.faces = chunk.body.records<std::uint16_t>(chunk.body.u16(), "faces");
            if (std::ranges::any_of(group.faces, [&](std::size_t face) { return face >= count; })) {
                fail(chunk.location, "bad-index", "material '{}' is given to a face past the {} that '{}' has",
                     group.material, count, object.name);
            }
            object.groups.push_back(std::move(group));
        }
    }
}

// There is a UV for each vertex, with v = 0 at the bottom row.
void add_uvs(Chunk& chunk, Mesh& mesh, Diagnostics& diagnostics) {
    Attribute<Vec2> uvs{chunk.body.records<Vec2>(chunk.body.u16(), "UVs"), mesh.corners};
    if (uvs.values.empty()) return;
    for (Vec2& uv : uvs.values) {
        if (!(std::abs(uv.x) + std::abs(uv.y) < 1e9F)) {
            diagnostics.warn(chunk.location, "bad-number", "a UV is not a usable number; using 0");
            uv = Vec2(0);
        }
        uv.y = 1 - uv.y;
    }
    if (uvs.values.size() < mesh.points.size()) {
        diagnostics.warn(chunk.location, "bad-index", "a mesh has fewer UVs than vertices; the rest get none");
        std::ranges::replace_if(uvs.indices, [&](std::size_t index) { return index >= uvs.values.size(); }, no_index);
    }
    mesh.uv_sets.push_back(std::move(uvs));
}

void read_mesh(ByteReader& in, Object& object, Diagnostics& diagnostics) {
    Mesh& mesh = object.mesh;
    mesh.name = object.name;
    std::optional<Chunk> uvs;
    Location faces_at;
    while (has_chunk(in)) {
        Chunk chunk = next_chunk(in);
        if (chunk.id == ChunkId::vertices) {
            mesh.points.resize(chunk.body.checked_count(chunk.body.u16(), sizeof(Vec3), "vertices"));
            for (Vec3& point : mesh.points) point = read_vector(chunk.body);
        } else if (chunk.id == ChunkId::faces) {
            faces_at = chunk.location;
            read_faces(chunk.body, object);
        } else if (chunk.id == ChunkId::mesh_matrix) {
            const std::vector<Vec3> columns = chunk.body.records<Vec3>(4, "axes");
            for (int i = 0; i < 4; ++i) object.matrix[i] = Vec4(columns[i], i == 3 ? 1 : 0);
        } else if (chunk.id == ChunkId::uvs) {
            uvs = std::move(chunk);
        }
    }
    for (const std::uint32_t point : mesh.corners) {
        if (point < mesh.points.size()) continue;
        fail(faces_at, "bad-index", "a face of '{}' names vertex {}, but there are {}", object.name, point,
             mesh.points.size());
    }
    if (uvs) add_uvs(*uvs, mesh, diagnostics);
}

void read_camera(ByteReader& in, Object& object) {
    object.position = read_vector(in);
    object.target = read_vector(in);
    object.roll = read_number(in);
    // 3D Studio takes 2400 over the lens in millimeters as the degrees across a 4:3 picture.
    const float lens = read_number(in);
    const double across = glm::radians(lens > 0 ? std::min(2400 / lens, 175.0F) : 45.0F);
    object.camera.vertical_fov = static_cast<float>(2 * portable::atan2(portable::tan(across / 2) * 3, 4));
}

void read_spot(ByteReader& in, Object& object) {
    object.light.kind = Light::Kind::spot;
    object.target = read_vector(in);
    object.light.inner_angle = glm::radians(read_number(in)) / 2;
    object.light.outer_angle = glm::radians(read_number(in)) / 2;
}

void read_light(ByteReader& in, Object& object) {
    object.position = read_vector(in);
    Light& light = object.light;
    bool off = false;
    bool attenuates = false;
    while (has_chunk(in)) {
        Chunk chunk = next_chunk(in);
        ByteReader& body = chunk.body;
        switch (chunk.id) {
            case ChunkId::color_floats: light.color = read_vector(body); break;
            case ChunkId::color_bytes: light.color = Vec3{body.u8(), body.u8(), body.u8()} / 255.0F; break;
            case ChunkId::spot: read_spot(body, object); break;
            case ChunkId::multiplier: light.intensity = read_number(body); break;
            case ChunkId::outer_range: light.range = std::max(read_number(body), 0.0F); break;
            case ChunkId::light_off: off = true; break;
            case ChunkId::attenuates: attenuates = true; break;
            default: break;
        }
    }
    if (off) light.intensity = 0;
    if (!attenuates) light.range = 0;
}

}  // namespace

std::optional<Object> read_object(Chunk& chunk, Diagnostics& diagnostics) {
    Object object{.name = read_name(chunk.body), .location = chunk.location};
    while (has_chunk(chunk.body)) {
        Chunk part = next_chunk(chunk.body);
        if (part.id == ChunkId::mesh) {
            read_mesh(part.body, object, diagnostics);
        } else if (part.id == ChunkId::camera) {
            object.kind = ObjectKind::camera;
            read_camera(part.body, object);
        } else if (part.id == ChunkId::light) {
            object.kind = ObjectKind::light;
            read_light(part.body, object);
        } else {
            continue;
        }
        return object;
    }
    return std::nullopt;
}

}  // namespace kiln::three_ds
