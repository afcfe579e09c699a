#include "importers/idtech/md3/md3_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "formats/base/byte_reader.h"
#include "formats/base/input_limits.h"
#include "formats/base/portable_math.h"
#include "formats/base/strings.h"
#include "formats/scene/mesh_editing.h"
#include "formats/scene/transform.h"

namespace kiln::idtech {
namespace {

constexpr std::size_t name_size = 64;
constexpr std::size_t frame_size = 56;
constexpr std::size_t frame_name_size = 16;
constexpr std::size_t tag_size = 112;
constexpr std::size_t surface_header_size = 108;
constexpr float units_per_step = 1.0F / 64;

struct Md3Vertex {
    std::int16_t x, y, z;
    std::uint8_t from_z;   // the normal's angle from +Z, in 256ths of a turn
    std::uint8_t about_z;  // and its angle about Z
};
static_assert(sizeof(Md3Vertex) == 8);

Vec3 md3_normal(const Md3Vertex& vertex) {
    static const std::array<float, 256> sines = [] {
        std::array<float, 256> table{};
        for (int i = 0; i < 256; ++i) table[i] = static_cast<float>(portable::sin(i * std::numbers::pi / 128));
        return table;
    }();
    const auto cosine = [](std::uint8_t angle) { return sines[(angle + 64) % 256]; };
    const float radius = sines[vertex.from_z];
    return {cosine(vertex.about_z) * radius, sines[vertex.about_z] * radius, cosine(vertex.from_z)};
}

VertexFrame decode_md3_frame(std::span<const Md3Vertex> vertices) {
    VertexFrame frame;
    frame.points.reserve(vertices.size());
    frame.normals.reserve(vertices.size());
    for (const Md3Vertex& vertex : vertices) {
        frame.points.push_back(Vec3(vertex.x, vertex.y, vertex.z) * units_per_step);
        frame.normals.push_back(md3_normal(vertex));
    }
    return frame;
}

class Md3Reader {
public:
    Md3Reader(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics)
        : reader_(bytes, path), diagnostics_(diagnostics) {}

    Md3File read() {
        if (as_text(reader_.bytes(4)) != "IDP3") fail(reader_.location(0), "bad-magic", "this is not an MD3 file");
        if (const std::int32_t version = reader_.i32(); version != 15) {
            fail(reader_.location(4), "unsupported-version", "this is MD3 version {}, and kiln reads only version 15",
                 version);
        }
        reader_.skip(name_size + 4);
        const Location counted_at = reader_.here();
        frame_count_ = read_count("frames", frame_size);
        if (frame_count_ == 0) fail(counted_at, "bad-count", "an MD3 needs at least one frame, and this has none");
        check_limit(Limit::frames, frame_count_, counted_at);
        const std::uint32_t tag_count = read_count("tags", tag_size * frame_count_);
        const std::uint32_t surface_count = read_count("surfaces", surface_header_size);
        reader_.skip(4);
        const std::uint32_t frames_at = reader_.u32();
        const std::uint32_t tags_at = reader_.u32();
        std::uint64_t surface_at = reader_.u32();

        read_frame_names(frames_at);
        if (tag_count != 0) read_tags(tags_at, tag_count);
        for (std::uint32_t i = 0; i < surface_count; ++i) surface_at = read_surface(surface_at);
        return std::move(file_);
    }

private:
    // All counts together must fit the file, since offsets could make many parts of the same bytes.
    std::uint32_t read_count(std::string_view what, std::uint64_t size_of_each) {
        const Location location = reader_.here();
        const std::int32_t count = reader_.i32();
        if (count < 0 ||
            (count > 0 && size_of_each > (reader_.size() - claimed_) / static_cast<std::uint32_t>(count))) {
            fail(location, "bad-count", "{} {} are declared, which the file cannot hold; it is cut short or damaged",
                 count, what);
        }
        claimed_ += size_of_each * static_cast<std::uint32_t>(count);
        return static_cast<std::uint32_t>(count);
    }

    std::string read_name(std::size_t size) { return to_utf8(trim(reader_.fixed_string(size))); }

    void read_frame_names(std::uint64_t at) {
        reader_.seek(at);
        for (std::uint32_t frame = 0; frame < frame_count_; ++frame) {
            reader_.skip(frame_size - frame_name_size);
            file_.frame_names.push_back(read_name(frame_name_size));
        }
    }

    // Exporters leave NaN where a tag's axis or a triangle has no size.
    float read_finite(std::string_view what) {
        const float value = reader_.f32();
        if (std::abs(value) <= 1e12F) return value;
        diagnostics_.warn(reader_.location(reader_.position() - 4), "bad-number", "{} is not a usable number; using 0",
                          what);
        return 0;
    }

    Vec3 read_tag_vector() {
        constexpr std::string_view what = "part of a tag";
        return {read_finite(what), read_finite(what), read_finite(what)};
    }

    void read_tags(std::uint64_t at, std::uint32_t count) {
        reader_.seek(at);
        file_.tags.resize(count);
        for (std::uint32_t frame = 0; frame < frame_count_; ++frame) {
            for (Md3Tag& tag : file_.tags) {
                std::string name = read_name(name_size);
                if (frame == 0) tag.name = std::move(name);
                Mat4& matrix = tag.frames.emplace_back(1);
                matrix[3] = Vec4(read_tag_vector(), 1);
                // The game normalises the axes, and real players rely on it.
                for (int axis = 0; axis < 3; ++axis) matrix[axis] = Vec4(unit_or(read_tag_vector(), Mat3(1)[axis]), 0);
            }
        }
    }

    // Returns where the next one starts.
    std::uint64_t read_surface(std::uint64_t start) {
        reader_.seek(start);
        reader_.skip(4);
        Md3Surface surface{.mesh = {.name = read_name(name_size)}, .shader = {.location = reader_.location(start)}};
        reader_.skip(4);
        const Location counted_at = reader_.here();
        const std::uint32_t stored_frames = reader_.u32();
        const std::uint32_t shader_count = read_count("shaders", name_size + 4);
        const std::uint32_t vertex_count =
            read_count("vertices", (std::uint64_t{stored_frames} + 1) * sizeof(Md3Vertex));
        const std::uint32_t triangle_count = read_count("triangles", 12);
        const std::uint64_t triangles_at = start + reader_.u32();
        const std::uint64_t shaders_at = start + reader_.u32();
        const std::uint64_t uvs_at = start + reader_.u32();
        const std::uint64_t vertices_at = start + reader_.u32();
        const std::uint32_t size = reader_.u32();
        if (size < surface_header_size) {
            fail(reader_.location(reader_.position() - 4), "bad-offset", "this surface ends within its own header");
        }
        if (triangle_count == 0) return start + size;
        if (stored_frames < frame_count_ && stored_frames != 1) {
            fail(counted_at, "bad-count", "the surface '{}' has {}, but the model has {}", surface.mesh.name,
                 counted(stored_frames, "frame"), frame_count_);
        }

        if (shader_count != 0) {
            reader_.seek(shaders_at);
            surface.shader.location = reader_.here();
            surface.shader.name = read_name(name_size);
        }
        read_triangles(surface.mesh, triangles_at, triangle_count, vertex_count);
        read_uvs(surface.mesh, uvs_at, vertex_count);
        read_vertices(surface.mesh, vertices_at, vertex_count, std::min(stored_frames, frame_count_));
        weld_points(surface.mesh);
        file_.surfaces.push_back(std::move(surface));
        return start + size;
    }

    void read_triangles(Mesh& mesh, std::uint64_t at, std::uint32_t count, std::uint32_t vertex_count) {
        reader_.seek(at);
        mesh.corners = reader_.records<std::uint32_t>(std::uint64_t{3} * count, "corners");
        for (std::size_t i = 0; i < mesh.corners.size(); ++i) {
            if (mesh.corners[i] < vertex_count) continue;
            fail(reader_.location(at + 4 * i), "bad-index", "there is no vertex {}: the surface '{}' has only {}",
                 static_cast<std::int32_t>(mesh.corners[i]), mesh.name, vertex_count);
        }
        reverse_faces(mesh);  // front faces are clockwise in the file
    }

    void read_uvs(Mesh& mesh, std::uint64_t at, std::uint32_t vertex_count) {
        constexpr std::string_view what = "a texture coordinate";
        reader_.seek(at);
        Attribute<Vec2>& uvs = mesh.uv_sets.emplace_back();
        for (std::uint32_t i = 0; i < vertex_count; ++i) uvs.values.push_back({read_finite(what), read_finite(what)});
        uvs.indices = mesh.corners;
    }

    void read_vertices(Mesh& mesh, std::uint64_t at, std::uint32_t vertex_count, std::uint32_t frame_count) {
        reader_.seek(at);
        for (std::uint32_t frame = 0; frame < frame_count; ++frame) {
            mesh.frames.push_back(decode_md3_frame(reader_.records<Md3Vertex>(vertex_count, "vertices")));
        }
        mesh.points = mesh.frames[0].points;
        mesh.normals = {mesh.frames[0].normals, mesh.corners};
        const bool still = std::ranges::all_of(mesh.frames, [&](const VertexFrame& frame) {
            return frame.points == mesh.points && frame.normals == mesh.normals.values;
        });
        if (still) mesh.frames.clear();
    }

    ByteReader reader_;
    Diagnostics& diagnostics_;
    Md3File file_;
    std::uint32_t frame_count_ = 0;
    std::uint64_t claimed_ = 0;  // bytes that the counts so far account for
};

}  // namespace

Md3File read_md3(ByteSpan bytes, const std::string& path, Diagnostics& diagnostics) {
    return Md3Reader(bytes, path, diagnostics).read();
}

}  // namespace kiln::idtech
