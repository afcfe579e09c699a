#include "formats/export/gltf/primitive.h"

#include <algorithm>

#include "formats/base/diagnostics.h"
#include "formats/base/portable_math.h"
#include "formats/image/convert.h"
#include "player/runtime/geometry.h"

namespace kiln::gltf {
namespace {

using pack::Float3;
using pack::Float4;
using pack::Semantic;

Float3 first_three(const Float4& value) {
    return {value[0], value[1], value[2]};
}

// The validator refuses a normal or tangent that is not of unit length.
Float3 unit_or_up(const Float3& vector) {
    return runtime::dot(vector, vector) > 1e-30F ? runtime::normalize(vector) : Float3{0, 1, 0};
}

class PrimitiveWriter {
public:
    PrimitiveWriter(const pack::ModelView& model, const exporting::Piece& piece, const pack::Affine& to_node,
                    Document& document)
        : model_(model),
          piece_(piece),
          mesh_(*piece.mesh),
          to_node_(to_node),
          mirrored_(runtime::mirrors(to_node)),
          document_(document) {}

    Json describe(std::span<const std::uint32_t> joint_of_binding) {
        attributes_.set("POSITION", add([&](std::uint32_t vertex) { return position(vertex); }, DataUse::positions));
        if (mesh_.find(Semantic::normal))
            attributes_.set("NORMAL", add([&](std::uint32_t vertex) { return normal(vertex); }));
        if (mesh_.find(Semantic::normal) && mesh_.find(Semantic::tangent))
            attributes_.set("TANGENT", add([&](std::uint32_t vertex) { return tangent(vertex); }));
        if (mesh_.find(Semantic::color))
            attributes_.set("COLOR_0", add([&](std::uint32_t vertex) { return color(vertex); }));
        add_uvs();
        if (piece_.binding == pack::none) add_skin_weights(joint_of_binding);

        std::vector<std::uint32_t> triangles = piece_.geometry->triangles;
        for (std::size_t first = 0; mirrored_ && first < triangles.size(); first += 3)
            std::swap(triangles[first + 1], triangles[first + 2]);
        Json primitive = Json::object({{"attributes", std::move(attributes_)},
                                       {"indices", document_.add_indices(triangles, piece_.geometry->vertices.size())},
                                       {"material", piece_.draw->material}});
        set_unless_empty(primitive, "targets", describe_frames());
        set_unless_empty(primitive, "extensions", describe_variants());
        return primitive;
    }

private:
    template <class ValueOf>
    std::uint32_t add(ValueOf value_of, DataUse use = DataUse::vertices) {
        std::vector<float> values;
        for (const std::uint32_t vertex : piece_.geometry->vertices) {
            for (const float component : value_of(vertex)) values.push_back(component);
        }
        return document_.add_floats(values, values.size() / piece_.geometry->vertices.size(), use);
    }

    Float4 read(Semantic semantic, std::uint32_t vertex) const {
        const pack::VertexAttribute* attribute = mesh_.find(semantic);
        return attribute ? model_.read(*attribute, vertex) : Float4{};
    }

    Float3 position(std::uint32_t vertex) const {
        return runtime::transform_point(to_node_, first_three(read(Semantic::position, vertex)));
    }
    Float3 normal(std::uint32_t vertex) const {
        return unit_or_up(runtime::transform_normal(to_node_, first_three(read(Semantic::normal, vertex))));
    }

    Float4 tangent(std::uint32_t vertex) const {
        const Float4 stored = read(Semantic::tangent, vertex);
        const Float3 unit = unit_or_up(runtime::transform_vector(to_node_, first_three(stored)));
        return {unit[0], unit[1], unit[2], (stored[3] < 0) != mirrored_ ? -1.0F : 1.0F};
    }

    Float4 color(std::uint32_t vertex) const {
        Float4 value = read(Semantic::color, vertex);
        for (std::size_t i = 0; i < 4; ++i)
            value[i] = saturate(i == 3 ? value[i] : static_cast<float>(portable::srgb_to_linear(value[i])));
        return value;
    }

    // glTF wants every set that the material or any of its variants samples, even where the mesh has none.
    void add_uvs() {
        std::uint32_t sets = mesh_.find(Semantic::uv1) ? 2 : mesh_.find(Semantic::uv0) ? 1 : 0;
        const auto cover = [&](std::uint32_t material) {
            for (const pack::TextureUse& slot :
                 pack::slice(model_.shading.texture_uses, model_.shading.materials[material].slots)) {
                sets = std::max(sets, slot.uv_set + 1U);
            }
        };
        cover(piece_.draw->material);
        for (const pack::Variant& variant : model_.shading.variants) cover(swapped_material(variant));
        for (std::uint32_t set = 0; set < sets; ++set) {
            const Semantic semantic = set == 1 && mesh_.find(Semantic::uv1) ? Semantic::uv1 : Semantic::uv0;
            attributes_.set(fmt::format("TEXCOORD_{}", set), add([&](std::uint32_t vertex) {
                                const Float4 uv = read(semantic, vertex);
                                return std::array{uv[0], uv[1]};
                            }));
        }
    }

    struct Influences {
        std::array<std::uint16_t, 8> joints{};
        std::array<float, 8> weights{};
    };

    // Each joint once, unused places all zero, and the weights adding up to 1.
    Influences influences_of(std::uint32_t vertex, std::span<const std::uint32_t> joint_of_binding) const {
        Influences merged;
        std::size_t count = 0;
        float total = 0;
        for (std::size_t i = 0; i < piece_.draw->influences; ++i) {
            const auto place =
                static_cast<std::size_t>(read(i < 4 ? Semantic::joints0 : Semantic::joints1, vertex)[i % 4]);
            const auto joint =
                static_cast<std::uint16_t>(joint_of_binding[model_.palettes[piece_.draw->palette.first + place]]);
            float weight =
                piece_.draw->influences == 1 ? 1 : read(i < 4 ? Semantic::weights0 : Semantic::weights1, vertex)[i % 4];
            if (!(weight > 0) && i == 0) weight = 1e-9F;
            if (!(weight > 0)) continue;
            const auto slot = static_cast<std::size_t>(
                std::find(merged.joints.data(), merged.joints.data() + count, joint) - merged.joints.data());
            count = std::max(count, slot + 1);
            merged.joints[slot] = joint;
            merged.weights[slot] += weight;
            total += weight;
        }
        for (float& weight : merged.weights) weight /= total;
        return merged;
    }

    void add_skin_weights(std::span<const std::uint32_t> joint_of_binding) {
        for (std::size_t first = 0; first < piece_.draw->influences; first += 4) {
            std::vector<std::uint16_t> joints;
            attributes_.set(fmt::format("WEIGHTS_{}", first / 4), add([&](std::uint32_t vertex) {
                                const Influences all = influences_of(vertex, joint_of_binding);
                                std::copy_n(&all.joints[first], 4, std::back_inserter(joints));
                                return Float4{all.weights[first], all.weights[first + 1], all.weights[first + 2],
                                              all.weights[first + 3]};
                            }));
            attributes_.set(fmt::format("JOINTS_{}", first / 4), document_.add_joints(joints));
        }
    }

    // Each frame is a morph target: its difference from the shape at rest.
    Json describe_frames() {
        Json targets = Json::array();
        for (std::size_t frame = 0; frame < mesh_.info.frame_count; ++frame) {
            const std::span<const pack::FrameVertex> shape = mesh_.frames.subspan(frame * mesh_.info.vertex_count);
            const auto moved = [&](std::uint32_t vertex) {
                Float3 point = mesh_.info.frame_bias;
                for (std::size_t i = 0; i < 3; ++i)
                    point[i] += static_cast<float>(shape[vertex].position[i]) * mesh_.info.frame_scale[i];
                return runtime::add_scaled(runtime::transform_point(to_node_, point), position(vertex), -1);
            };
            const auto turned = [&](std::uint32_t vertex) {
                const auto& [x, y] = shape[vertex].normal;
                const Float3 unit = pack::decode_octahedral(static_cast<float>(x) / 127, static_cast<float>(y) / 127);
                return runtime::add_scaled(runtime::transform_normal(to_node_, unit), normal(vertex), -1);
            };
            Json target = Json::object({{"POSITION", add(moved, DataUse::positions)}});
            if (mesh_.find(Semantic::normal)) target.set("NORMAL", add(turned));
            targets.push(std::move(target));
        }
        return targets;
    }

    std::uint32_t swapped_material(const pack::Variant& variant) const {
        return model_.shading.variant_materials[variant.materials.first + piece_.draw->material];
    }

    Json describe_variants() {
        Json::Array mappings;
        for (const pack::Variant& variant : model_.shading.variants) {
            mappings.push_back(
                Json::object({{"material", swapped_material(variant)}, {"variants", Json::array({mappings.size()})}}));
        }
        Json extensions = Json::object();
        if (!mappings.empty())
            document_.extend(extensions, "KHR_materials_variants",
                             Json::object({{"mappings", Json::array(std::move(mappings))}}));
        return extensions;
    }

    const pack::ModelView& model_;
    const exporting::Piece& piece_;
    const pack::MeshView& mesh_;
    const pack::Affine& to_node_;
    bool mirrored_;
    Document& document_;
    Json attributes_ = Json::object();
};

}  // namespace

Json describe_primitive(const pack::ModelView& model, const exporting::Piece& piece, const pack::Affine& to_node,
                        std::span<const std::uint32_t> joint_of_binding, Document& document) {
    return PrimitiveWriter(model, piece, to_node, document).describe(joint_of_binding);
}

}  // namespace kiln::gltf
