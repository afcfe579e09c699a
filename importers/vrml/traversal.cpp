#include "importers/vrml/traversal.h"

#include <bit>

#include "importers/vrml/transforms.h"
#include "importers/vrml/vrml1_shapes.h"
#include "importers/vrml/vrml97_shapes.h"

namespace kiln::vrml {
namespace {

// What a VRML 1.0 node inherits from all that was drawn before it.
struct State {
    std::uint32_t parent = no_index;
    Mat4 matrix{1};  // to the parent's space
    Properties properties;
};

// USE replays a shape in the current state, so two uses share a mesh only if all of this is equal.
using MeshKey = std::pair<std::array<const Element*, 10>, std::array<std::uint32_t, 9>>;

MeshKey mesh_key(const Element& shape, Properties properties) {
    if (shape.type != Type::face_set) properties.coordinates = properties.normals = properties.uvs = nullptr;
    if (!properties.texture) properties.texture_matrix = Mat3(1);
    return {{&shape, properties.coordinates, properties.normals, properties.uvs, properties.material,
             properties.material_binding, properties.normal_binding, properties.hints, properties.light_model,
             properties.texture},
            std::bit_cast<std::array<std::uint32_t, 9>>(properties.texture_matrix)};
}

class Traversal {
public:
    explicit Traversal(SceneBuilder& builder) : builder_(builder), animator_(builder), shapes_(builder, animator_) {}

    void run(const Document& document) {
        draw(document, {});
        animator_.finish();
    }

private:
    void draw(const Document& document, State state) {
        if (document.version == Version::vrml1) {
            for (const Element* root : document.roots) draw_vrml1(*root, state);
            return;
        }
        const bool needs_node = state.matrix != Mat4(1);
        const std::uint32_t parent = needs_node ? builder_.add_node({}, state.parent, state.matrix) : state.parent;
        for (const Element* root : document.roots) draw_vrml97(*root, root->name, parent);
        if (needs_node) builder_.close_node(parent);
    }

    void draw_inline(const Element& element, const State& state) {
        if (const Document* document = builder_.library.inlined(element)) draw(*document, state);
    }

    void draw_vrml1(const Element& element, State& state) {
        if (is_group(element.type)) {
            draw_vrml1_group(element, state);
        } else if (is_geometry(element.type)) {
            const auto [entry, is_new] = vrml1_meshes_.try_emplace(mesh_key(element, state.properties));
            if (is_new) entry->second = add_vrml1_mesh(element, state.properties, builder_);
            builder_.add_shape(entry->second, element.name, state.parent, state.matrix);
        } else if (is_camera(element.type)) {
            builder_.add_camera(element, state.parent, state.matrix);
        } else if (is_light(element.type)) {
            builder_.add_light(element, state.parent, state.matrix);
        } else {
            apply_property(element, state);
        }
    }

    void apply_property(const Element& element, State& state) {
        Properties& properties = state.properties;
        switch (element.type) {
            case Type::transform: state.matrix *= transform_matrix(transform_fields(element)); break;
            case Type::matrix_transform: state.matrix *= written_matrix(element, builder_.report); break;
            case Type::coordinates: properties.coordinates = &element; break;
            case Type::normals: properties.normals = &element; break;
            case Type::texture_coordinates: properties.uvs = &element; break;
            case Type::material: properties.material = &element; break;
            case Type::material_binding: properties.material_binding = &element; break;
            case Type::normal_binding: properties.normal_binding = &element; break;
            case Type::shape_hints: properties.hints = &element; break;
            case Type::light_model: properties.light_model = &element; break;
            case Type::texture: properties.texture = has_image(&element) ? &element : nullptr; break;
            case Type::texture_transform: apply_texture_transform(element, properties); break;
            default: break;
        }
    }

    static void apply_texture_transform(const Element& transform, Properties& properties) {
        properties.texture_matrix *= texture_matrix(transform);
        for (int column = 0; column < 3; ++column) {
            if (glm::length(properties.texture_matrix[column]) < 1e18F) continue;
            fail(transform.place.locate(), "bad-number", "this transform makes texture coordinates too large to use");
        }
    }

    // Only a group with a name becomes a node; the transforms of the others go into what they draw.
    void draw_vrml1_group(const Element& group, State& state) {
        State inner = state;
        const bool named = !group.name.empty();
        if (named) {
            inner.parent = builder_.add_node(group.name, state.parent, state.matrix);
            inner.matrix = Mat4(1);
        }
        if (group.type == Type::inline_file) draw_inline(group, inner);
        for (const Element* child : drawn_children(group)) draw_vrml1(*child, inner);
        if (named) builder_.close_node(inner.parent);

        if (group.type == Type::separator || group.type == Type::inline_file) return;
        state.properties = inner.properties;
        if (group.type != Type::transform_separator) state.matrix = named ? state.matrix * inner.matrix : inner.matrix;
    }

    // `name` is the element's own, or that of the PROTO instance for which it stands.
    void draw_vrml97(const Element& element, std::string_view name, std::uint32_t parent) {
        if (element.type == Type::instance) {
            if (element.body) draw_vrml97(*element.body, name.empty() ? element.body->name : name, parent);
        } else if (is_group(element.type)) {
            draw_vrml97_group(element, name, parent);
        } else if (element.type == Type::shape) {
            builder_.add_shape(shapes_.mesh_of(element), name, parent, Mat4(1));
        } else if (is_camera(element.type)) {
            builder_.add_camera(element, parent, Mat4(1));
        } else if (is_light(element.type)) {
            builder_.add_light(element, parent, Mat4(1));
        } else if (is_geometry(element.type)) {
            builder_.report.dropped(element.place, "geometry nodes outside a Shape");
        }
    }

    void draw_vrml97_group(const Element& group, std::string_view name, std::uint32_t parent) {
        const bool moves = animator_.drives(group);
        const TransformFields fields = transform_fields(group);
        const Mat4 matrix = group.type == Type::transform_group ? transform_matrix(fields) : Mat4(1);
        const bool needs_node = moves || !name.empty() || matrix != Mat4(1);
        if (moves) {
            parent = animator_.add_transform(group, name, parent);
        } else if (needs_node) {
            parent = builder_.add_node(name, parent, matrix);
            if (group.type == Type::transform_group) builder_.scene.nodes[parent].pivot = fields.center;
        }
        if (const Element* proxy = group.child("proxy")) builder_.report.dropped(proxy->place, "collision proxies");
        if (group.type == Type::inline_file) draw_inline(group, {.parent = parent});
        for (const Element* child : drawn_children(group)) draw_vrml97(*child, child->name, parent);
        if (needs_node) builder_.close_node(parent, moves);
    }

    SceneBuilder& builder_;
    Animator animator_;
    Vrml97Shapes shapes_;
    std::map<MeshKey, std::uint32_t> vrml1_meshes_;
};

}  // namespace

Scene build_scene(const Document& document, Library& library) {
    SceneBuilder builder(library, take_census(document, library));
    Traversal(builder).run(document);
    return std::move(builder.scene);
}

}  // namespace kiln::vrml
