#include "importers/ice/read_geometry.h"

#include <algorithm>

namespace kiln::ice {
namespace {

// Bits of a mesh's flags.
enum class Has : std::uint8_t {
    point_faces = 0,
    uv_faces = 1,
    color_faces = 2,
    uvs = 3,
    two_component_uvs = 4,
    colors = 5,
    one_bone_each = 6,
    hull = 7,
    sphere = 8,
    inertia = 9,
    quantized = 10,
    short_indices = 11,
    delta_indices = 12,
    edge_flags = 13,
    consolidated = 16,
    face_normals = 17,
    vertex_normals = 18,
    normal_info = 19,
    alpha = 20,
    packed_colors = 21,
};

class GeometryParser {
public:
    GeometryParser(FieldReader& in, const NodeRecord& node, Diagnostics& diagnostics)
        : in_(in), node_(node), diagnostics_(diagnostics) {}

    Geometry read() {
        if (in_.version >= 8) skip_primitive();
        face_count_ = in_.count(8, "faces");
        const std::uint32_t point_count = in_.u32();
        const std::uint32_t uv_count = in_.u32();
        const std::uint32_t color_count = in_.u32();
        flags_ = in_.u32();
        geometry_.mirrored = in_.flag() != node_.swapped;

        Mesh& mesh = geometry_.mesh;
        if (node_.is_skin) {
            read_skin(point_count);
        } else {
            mesh.points = list(point_count, 3, "points");
            for (Vec3& point : mesh.points) point = unswap(point, node_.swapped);
        }
        Attribute<Vec2> uvs;
        for (const Vec3 uv : list(uv_count, has(Has::two_component_uvs) ? 2 : 3, "UVs"))
            uvs.values.emplace_back(uv.x, 1 - uv.y);
        for (const Vec3 color : list(color_count, 3, "colours"))
            mesh.colors.values.emplace_back(glm::clamp(color, 0.0F, 1.0F), 1);
        std::vector<float> alphas(has(Has::alpha) ? in_.checked_count(point_count, 4, "alphas") : 0);
        for (float& alpha : alphas) alpha = std::clamp(in_.real(), 0.0F, 1.0F);

        if (has(Has::point_faces)) mesh.corners = indices(point_count, "point");
        if (has(Has::uv_faces) && has(Has::uvs)) uvs.indices = indices(uv_count, "UV");
        if (has(Has::color_faces) && has(Has::colors)) mesh.colors.indices = indices(color_count, "colour");
        mesh.face_materials = in_.records<std::uint32_t>(face_count_, "material IDs");
        mesh.face_smoothing = in_.records<std::uint32_t>(face_count_, "smoothing masks");
        if (!uvs.empty()) mesh.uv_sets.push_back(std::move(uvs));
        if (!alphas.empty()) merge_alphas(alphas);
        if (mesh.corners.empty()) mesh = {.points = std::move(mesh.points)};

        skip_extras();
        return std::move(geometry_);
    }

private:
    bool has(Has bit) const { return (flags_ >> static_cast<int>(bit) & 1) != 0; }

    // The triangles follow anyway.
    void skip_primitive() {
        constexpr auto setting_counts = std::to_array<std::size_t>({0, 7, 10, 7, 10, 11, 11, 11, 0, 9, 10, 7});
        const std::uint32_t type = in_.u32();
        if (type >= setting_counts.size())
            fail(in_.location(in_.position() - 4), "bad-data", "there is no primitive type {}", type);
        in_.skip(4 * setting_counts[type]);
    }

    std::vector<Vec3> list(std::uint32_t count, int components, std::string_view what) {
        if (count == 0) return {};
        Vec3 steps(0);
        for (int i = 0; i < components && has(Has::quantized); ++i) steps[i] = in_.real();
        const std::size_t size = has(Has::quantized) ? 2 : 4;
        std::vector<Vec3> values(in_.checked_count(count, size * components, what), Vec3(0));
        for (Vec3& value : values) {
            for (int i = 0; i < components; ++i)
                value[i] = has(Has::quantized) ? steps[i] * static_cast<float>(in_.i16()) : in_.real();
        }
        return values;
    }

    std::vector<std::uint32_t> indices(std::uint32_t value_count, std::string_view what) {
        const bool is_short = has(Has::short_indices);
        std::vector<std::uint32_t> all(in_.checked_count(3 * face_count_, is_short ? 2 : 4, "indices"));
        std::uint32_t previous = 0;
        for (std::uint32_t& index : all) {
            const std::size_t position = in_.position();
            index = is_short ? (previous + in_.u16()) & 0xFFFF : previous + in_.u32();
            if (index >= value_count) {
                fail(in_.location(position), "bad-index", "a face of '{}' names {} {}, and the mesh has {}", node_.name,
                     what, index, value_count);
            }
            if (has(Has::delta_indices)) previous = index;
        }
        return all;
    }

    void read_skin(std::uint32_t point_count) {
        const bool single = has(Has::one_bone_each);
        std::uint64_t total = 0;
        geometry_.weight_ends.resize(in_.checked_count(point_count, 4, "points"));
        for (std::uint32_t& end : geometry_.weight_ends)
            end = static_cast<std::uint32_t>(total += single ? 1 : in_.u32());
        std::vector<BoneWeight>& weights = geometry_.weights;
        weights.resize(in_.checked_count(total, 16, "weights"), {0, 1, Vec3(0)});
        const auto read_bones = [&] {
            for (BoneWeight& each : weights) each.bone = in_.u32();
        };
        if (!single) {
            read_bones();
            for (BoneWeight& each : weights) each.weight = in_.real();
        }
        for (BoneWeight& each : weights) each.offset = unswap(in_.vector(), node_.swapped && in_.version >= 6);
        if (single) read_bones();
        geometry_.skeleton = in_.records<BoneLink>(in_.u32(), "bones");
    }

    // Alpha belongs to points, while colours have indices of their own.
    void merge_alphas(const std::vector<float>& alphas) {
        Mesh& mesh = geometry_.mesh;
        if (mesh.colors.empty() && std::ranges::min(alphas) == 1) return;
        Attribute<Vec4> merged;
        for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
            const Vec3 color = mesh.colors.empty() ? Vec3(1) : Vec3(mesh.colors.values[mesh.colors.indices[corner]]);
            merged.indices.push_back(append(merged.values, Vec4(color, alphas[mesh.corners[corner]])));
        }
        mesh.colors = std::move(merged);
    }

    void skip_extras() {
        if (has(Has::edge_flags)) in_.skip(face_count_);
        if (has(Has::hull) || has(Has::inertia)) diagnostics_.dropped(in_.here(), "convex hulls and inertia tensors");
        if (has(Has::hull)) {
            const std::uint64_t points = in_.u32();
            in_.skip(12 * (points + in_.u32()));
        }
        if (has(Has::sphere)) in_.skip(16);
        if (has(Has::inertia)) in_.skip(88);
        if (has(Has::consolidated)) skip_consolidated_copy();
    }

    // The same mesh again, in GPU form.
    void skip_consolidated_copy() {
        const bool wide = in_.version >= 7;
        const auto number = [&]() -> std::uint64_t { return wide ? in_.u32() : in_.u16(); };
        const auto run = [&](std::uint64_t size) { in_.skip(size * in_.u32()); };
        const std::uint64_t faces = number();
        const std::uint64_t parts = number();
        in_.skip(20 * parts);
        for (std::uint64_t part = 0; part < parts; ++part) in_.skip(number() * (wide ? 12 : 6));
        if (has(Has::face_normals)) in_.skip(12 * faces);
        number();
        const std::uint64_t vertices = number();
        number();
        in_.skip(4 * vertices);
        run(12);
        if (has(Has::uvs)) {
            in_.skip(4 * vertices);
            run(has(Has::two_component_uvs) ? 8 : 12);
        }
        if (has(Has::vertex_normals)) run(12);
        if (has(Has::colors)) run(has(Has::packed_colors) ? 4 : 12);
        if (has(Has::normal_info)) run(4);
        run(16);
    }

    FieldReader& in_;
    const NodeRecord& node_;
    Diagnostics& diagnostics_;
    Geometry geometry_;
    std::size_t face_count_ = 0;
    std::uint32_t flags_ = 0;
};

}  // namespace

Geometry read_geometry(FieldReader& in, const NodeRecord& node, Diagnostics& diagnostics) {
    return GeometryParser(in, node, diagnostics).read();
}

}  // namespace kiln::ice
