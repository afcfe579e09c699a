#include "tests/cookers/model/drawn_model.h"

#include "formats/pack/io/compression.h"
#include "formats/pack/io/linker.h"
#include "formats/scene/transform.h"
#include "formats/scene/validate.h"

namespace kiln::test {
namespace {

Bytes cook_to_bytes(Scene scene, const ModelOptions& options, bool compress, Diagnostics& diagnostics) {
    validate(scene, {});
    CookedModel cooked = cook_model(std::move(scene), options, diagnostics);
    if (compress) pack::compress_chunks(cooked.asset);
    std::vector<std::string> textures;
    for (std::size_t i = 0; i < cooked.textures.size(); ++i) textures.push_back(std::to_string(i));
    return pack::to_bytes(pack::link({{"model", std::move(cooked.asset), textures}}));
}

Mat4 affine_matrix(const pack::Affine& a) {
    return {a[0], a[4], a[8], 0, a[1], a[5], a[9], 0, a[2], a[6], a[10], 0, a[3], a[7], a[11], 1};
}

// What a vertex shader does, for one instance of one draw.
struct VertexShader {
    const pack::ModelView& model;
    const pack::MeshView& mesh;
    const ScenePose& pose;
    std::span<const Mat4> palette;
    std::uint32_t influences;

    Vec4 read(pack::Semantic semantic, std::uint32_t vertex, Vec4 absent = Vec4(0)) const {
        const pack::VertexAttribute* attribute = mesh.find(semantic);
        if (!attribute) return absent;
        const pack::Float4 value = model.read(*attribute, vertex);
        return {value[0], value[1], value[2], value[3]};
    }

    Mat4 matrix(std::uint32_t vertex) const {
        if (influences == 0) return palette[0];
        Mat4 sum(0);
        for (int i = 0; i < static_cast<int>(influences); ++i) {
            const float place = read(i < 4 ? pack::Semantic::joints0 : pack::Semantic::joints1, vertex)[i % 4];
            const float weight =
                read(i < 4 ? pack::Semantic::weights0 : pack::Semantic::weights1, vertex, Vec4(1))[i % 4];
            if (weight > 0) sum += weight * palette[static_cast<std::size_t>(place)];
        }
        return sum;
    }

    std::pair<Vec3, Vec3> in_frame(std::uint32_t frame, std::uint32_t vertex) const {
        const pack::FrameVertex stored = mesh.frames[std::size_t{frame} * mesh.info.vertex_count + vertex];
        const auto axis = [&](std::size_t i) {
            return stored.position[i] * mesh.info.frame_scale[i] + mesh.info.frame_bias[i];
        };
        const pack::Float3 normal = pack::decode_octahedral(stored.normal[0] / 127.0F, stored.normal[1] / 127.0F);
        return {{axis(0), axis(1), axis(2)}, {normal[0], normal[1], normal[2]}};
    }

    DrawnCorner shade(std::uint32_t vertex) const {
        Vec3 position = read(pack::Semantic::position, vertex);
        Vec3 normal = read(pack::Semantic::normal, vertex);
        if (const std::uint32_t track = mesh.info.frame_track;
            track < pose.frames.size() && pose.frames[track].from != no_index) {
            const auto from = in_frame(pose.frames[track].from, vertex);
            const auto to = in_frame(pose.frames[track].to, vertex);
            position = glm::mix(from.first, to.first, pose.frames[track].fraction);
            normal = glm::mix(from.second, to.second, pose.frames[track].fraction);
        }
        const Mat4 to_model = matrix(vertex);
        return {transform_point(to_model, position),   unit_or(normal_matrix(to_model) * normal, Vec3(0)),
                read(pack::Semantic::tangent, vertex), read(pack::Semantic::uv0, vertex),
                read(pack::Semantic::uv1, vertex),     read(pack::Semantic::color, vertex, Vec4(1))};
    }

    DrawnCorner shade(std::uint32_t vertex, std::size_t level, float morph) const {
        DrawnCorner corner = shade(vertex);
        if (morph > 0 && vertex >= mesh.levels[level + 1].vertex_count) {
            const Vec3 target = shade(mesh.morph_targets[vertex] & ~pack::morph_position_only).position;
            if (target != corner.position) corner.position = corner.position * (1 - morph) + target * morph;
        }
        return corner;
    }
};

}  // namespace

ModelOptions one_level() {
    ModelOptions options;
    options.lod.count = 1;
    return options;
}

DrawnModel::DrawnModel(Scene scene, const ModelOptions& options, bool compress)
    : bytes_(cook_to_bytes(std::move(scene), options, compress, diagnostics_)),
      reader_(bytes_, pack::decompress_chunk),
      view_(pack::open_model(reader_, reader_.assets()[0])) {}

std::vector<pack::Draw> DrawnModel::draws(std::size_t level) const {
    std::vector<pack::Draw> all;
    for (const pack::MeshView& mesh : view_.meshes) {
        for (const pack::Draw& draw : pack::slice(view_.draws, mesh.levels[level].draws)) all.push_back(draw);
    }
    return all;
}

ScenePose DrawnModel::rest() const {
    ScenePose pose;
    for (const pack::Node& node : view_.nodes) {
        pose.world.push_back((node.parent == pack::none ? Mat4(1) : pose.world[node.parent]) *
                             affine_matrix(node.transform));
    }
    return pose;
}

std::vector<DrawnTriangle> DrawnModel::triangles(const ScenePose& pose, std::size_t level, float morph) const {
    std::vector<DrawnTriangle> drawn;
    for (const pack::MeshView& mesh : view_.meshes) {
        for (const pack::Draw& draw : pack::slice(view_.draws, mesh.levels[level].draws)) {
            std::vector<Mat4> palette;
            for (const std::uint32_t index : pack::slice(view_.palettes, draw.palette)) {
                const pack::Binding& binding = view_.bindings[index];
                palette.push_back(pose.world[binding.node] * affine_matrix(binding.inverse_bind));
            }
            const std::vector<std::uint32_t> list = pack::triangle_list(mesh, draw);
            const std::string material(view_.text(view_.shading.materials[draw.material].name));
            for (std::size_t instance = 0; instance < (draw.influences == 0 ? palette.size() : 1); ++instance) {
                const VertexShader shader{view_, mesh, pose, std::span(palette).subspan(instance), draw.influences};
                for (std::size_t first = 0; first < list.size(); first += 3) {
                    DrawnTriangle& triangle = drawn.emplace_back(DrawnTriangle{material});
                    for (std::size_t i = 0; i < 3; ++i)
                        triangle.corners[i] = shader.shade(list[first + i], level, morph);
                    if (draw.influences == 0 && mirrors(palette[instance]))
                        std::swap(triangle.corners[1], triangle.corners[2]);
                }
            }
        }
    }
    return drawn;
}

}  // namespace kiln::test
