#include "importers/vrml/vrml1_shapes.h"

#include <algorithm>

#include "formats/scene/mesh_editing.h"
#include "importers/vrml/geometry.h"

namespace kiln::vrml {
namespace {

// A shape with more entries than this on its faces gets vertex colours, since each material costs a draw call.
constexpr std::size_t most_face_materials = 16;

// Stands for a property that has not been set: every field has its default.
const Element& or_defaults(const Element* property) {
    static const Element defaults;
    return property ? *property : defaults;
}

// The lists of a Material node. A short one repeats its last value.
class Palette {
public:
    explicit Palette(const Properties& properties)
        : properties_(properties),
          diffuse_(or_defaults(properties.material).reals("diffuseColor")),
          specular_(or_defaults(properties.material).reals("specularColor")),
          emissive_(or_defaults(properties.material).reals("emissiveColor")),
          shininess_(or_defaults(properties.material).reals("shininess")),
          transparency_(or_defaults(properties.material).reals("transparency")) {
        // The standard's form for baked light is emissive colours and an empty diffuse list. Exporters also leave one
        // diffuse colour beside a list of emissive ones.
        const bool no_diffuse = diffuse_.empty() && or_defaults(properties.material).find("diffuseColor");
        baked_ =
            !emissive_.empty() && (no_diffuse || (diffuse_.size() <= 3 && emissive_.size() > 3 && is_black(diffuse_)));
    }

    std::size_t size() const {
        return std::max({std::size_t{1}, diffuse_.size() / 3, specular_.size() / 3, emissive_.size() / 3,
                         shininess_.size(), transparency_.size()});
    }

    // For colours bound to vertices, an emissive list is baked light whatever the one diffuse colour is.
    void prefer_emissive_list() { baked_ |= diffuse_.size() <= 3 && emissive_.size() > 3; }

    Vec4 color(std::size_t entry) const {
        const Vec3 color = baked_ ? color_in(emissive_, entry, 0) : color_in(diffuse_, entry, 0.8F);
        return glm::clamp(Vec4(color, 1 - number_in(transparency_, entry, 0)), 0.0F, 1.0F);
    }

    Look look(std::size_t entry) const {
        const Element& hints = or_defaults(properties_.hints);
        const bool ordered =
            hints.says("vertexOrdering", "CLOCKWISE") || hints.says("vertexOrdering", "COUNTERCLOCKWISE");
        Look look{.name = or_defaults(properties_.material).name,
                  .color = color(entry),
                  .unlit = baked_ || or_defaults(properties_.light_model).says("model", "BASE_COLOR"),
                  .two_sided = !ordered || !hints.says("shapeType", "SOLID"),
                  .texture = properties_.texture,
                  .texture_matrix = properties_.texture_matrix};
        if (look.unlit) return look;
        look.specular = color_in(specular_, entry, 0);
        look.emissive = color_in(emissive_, entry, 0);
        look.shininess = number_in(shininess_, entry, look.shininess);
        return look;
    }

private:
    static bool is_black(std::span<const float> list) { return list.size() == 3 && vec3_at(list, 0) == Vec3(0); }
    static Vec3 color_in(std::span<const float> list, std::size_t entry, float fallback) {
        return list.empty() ? Vec3(fallback) : vec3_at(list, std::min(entry, list.size() / 3 - 1));
    }
    static float number_in(std::span<const float> list, std::size_t entry, float fallback) {
        return list.empty() ? fallback : list[std::min(entry, list.size() - 1)];
    }

    const Properties& properties_;
    std::span<const float> diffuse_;
    std::span<const float> specular_;
    std::span<const float> emissive_;
    std::span<const float> shininess_;
    std::span<const float> transparency_;
    bool baked_ = false;
};

class Vrml1Shape {
public:
    Vrml1Shape(const Element& shape, const Properties& properties, SceneBuilder& builder)
        : shape_(shape), properties_(properties), builder_(builder), palette_(properties) {}

    Mesh primitive() {
        Mesh mesh = make_primitive(shape_);
        const Element& binding = or_defaults(properties_.material_binding);
        const bool by_part = binding.says("value", "PER_PART") || binding.says("value", "PER_PART_INDEXED") ||
                             (shape_.type == Type::box &&
                              (binding.says("value", "PER_FACE") || binding.says("value", "PER_FACE_INDEXED")));
        std::vector<std::uint32_t> entries = std::move(mesh.face_materials);
        for (std::uint32_t& entry : entries) entry = by_part ? std::min(entry, last_entry()) : 0;
        assign_materials(mesh, std::move(entries));
        if (!properties_.texture) mesh.uv_sets.clear();
        return mesh;
    }

    Mesh face_set() {
        const Element& hints = or_defaults(properties_.hints);
        const std::span<const float> points = or_defaults(properties_.coordinates).reals("point");
        FaceSet set(points, shape_.integers("coordIndex"), shape_.place_of("coordIndex"), builder_.report,
                    builder_.renumberer);
        if (set.mesh.corners.empty()) return {};

        const std::span<const float> normals = or_defaults(properties_.normals).reals("vector");
        const Binding for_normals = binding(properties_.normal_binding, "normalIndex", normals.size() / 3, set)
                                        .value_or(Binding{.indices = shape_.integers("normalIndex")});
        set.add_normals(normals, for_normals);
        set.mesh.crease_angle = std::clamp(hints.real("creaseAngle", 0.5F), 0.0F, no_crease);

        // With no texture, the current UVs may be left over from an earlier shape.
        const std::span<const float> uvs = or_defaults(properties_.uvs).reals("point");
        const Binding for_uvs{.indices = shape_.integers("textureCoordIndex")};
        if (properties_.texture) {
            set.add_or_make_uvs(uvs, for_uvs);
        } else if (for_uvs.indices.size() > 1 || uvs.size() / 2 == points.size() / 3) {
            set.add_uvs(uvs, for_uvs);
        }

        add_materials(set);
        if (hints.says("vertexOrdering", "CLOCKWISE")) reverse_faces(set.mesh);
        return std::move(set.mesh);
    }

private:
    std::uint32_t last_entry() const { return static_cast<std::uint32_t>(palette_.size() - 1); }

    // Empty for DEFAULT, which differs between materials and normals. `count` is the length of the list.
    std::optional<Binding> binding(const Element* node, std::string_view index_field, std::size_t count,
                                   const FaceSet& set) const {
        using Rate = Binding::Rate;
        const auto is = [&](std::string_view value) { return or_defaults(node).says("value", value); };
        if (is("OVERALL")) return Binding{Rate::overall};
        if (is("PER_FACE") || is("PER_PART")) return Binding{Rate::face};
        if (is("PER_FACE_INDEXED") || is("PER_PART_INDEXED")) return Binding{Rate::face, shape_.integers(index_field)};
        if (is("PER_VERTEX_INDEXED")) return Binding{Rate::vertex, shape_.integers(index_field)};
        if (!is("PER_VERTEX")) return std::nullopt;
        // Browsers disagree on this one, so the length of the list decides.
        const std::size_t point_count = or_defaults(properties_.coordinates).reals("point").size() / 3;
        return Binding{count == set.written_corners() && count != point_count ? Rate::corner : Rate::vertex};
    }

    void add_materials(FaceSet& set) {
        using Rate = Binding::Rate;
        const std::size_t count = palette_.size();
        const Binding bound =
            binding(properties_.material_binding, "materialIndex", count, set).value_or(Binding{Rate::overall});
        if (count == 1 || bound.rate == Rate::overall) {
            set.mesh.face_materials.assign(set.mesh.face_count(), builder_.materials.add(palette_.look(0)));
        } else if (bound.rate != Rate::face) {
            assign_colors(set.mesh, repaired(set.corner_entries(bound, count)), true);
        } else if (std::vector<std::uint32_t> entries = repaired(set.face_entries(bound, count)); are_few(entries)) {
            assign_materials(set.mesh, std::move(entries));
        } else {
            assign_colors(set.mesh, repaired(set.corner_entries(bound, count), false), false);
        }
    }

    bool are_few(std::vector<std::uint32_t> entries) const {
        return builder_.renumberer.compact(entries, palette_.size()).size() <= most_face_materials;
    }

    std::vector<std::uint32_t> repaired(std::vector<std::uint32_t> entries, bool warns = true) const {
        if (warns && std::ranges::find(entries, no_index) != entries.end()) {
            builder_.report.warn(shape_.place, "bad-index",
                                 "these faces name materials past the end of the list; using its last");
        }
        std::ranges::replace(entries, no_index, last_entry());
        return entries;
    }

    void assign_materials(Mesh& mesh, std::vector<std::uint32_t> entries) const {
        std::vector<std::uint32_t> materials = builder_.renumberer.compact(entries, palette_.size());
        for (std::uint32_t& entry : materials) entry = builder_.materials.add(palette_.look(entry));
        for (std::uint32_t& entry : entries) entry = materials[entry];
        mesh.face_materials = std::move(entries);
    }

    void assign_colors(Mesh& mesh, std::vector<std::uint32_t> entries, bool per_vertex) {
        palette_.prefer_emissive_list();
        std::vector<Vec4>& colors = mesh.colors.values;
        const std::vector<std::uint32_t> used = builder_.renumberer.compact(entries, palette_.size());
        for (const std::uint32_t entry : used) colors.push_back(palette_.color(entry));
        mesh.colors.indices = std::move(entries);

        Look look = palette_.look(used[0]);
        look.color = Vec4(1);
        look.clear_vertices = std::ranges::any_of(colors, [](Vec4 color) { return color.a < 1; });
        // Diffuse colours that vary over the vertices, in a file that gives neither normals nor lights to shade
        // them with, are the other way to write radiosity.
        const bool varies = std::ranges::any_of(colors, [&](Vec4 color) { return color != colors[0]; });
        look.unlit |= per_vertex && varies && mesh.normals.empty() && !builder_.census.has_lights;
        mesh.face_materials.assign(mesh.face_count(), builder_.materials.add(look));
    }

    const Element& shape_;
    const Properties& properties_;
    SceneBuilder& builder_;
    Palette palette_;
};

}  // namespace

std::uint32_t add_vrml1_mesh(const Element& shape, const Properties& properties, SceneBuilder& builder) {
    Vrml1Shape maker(shape, properties, builder);
    return builder.add_mesh(shape.type == Type::face_set ? maker.face_set() : maker.primitive(), shape.name);
}

}  // namespace kiln::vrml
