#include "importers/vrml/vrml97_shapes.h"

#include <algorithm>

#include "formats/scene/mesh_editing.h"
#include "importers/vrml/geometry.h"
#include "importers/vrml/transforms.h"

namespace kiln::vrml {
namespace {

// The numbers in a node that a geometry node holds.
std::span<const float> held_list(const Element& geometry, std::string_view field, Type type, std::string_view list) {
    const Element* held = geometry.child(field, type);
    return held ? held->reals(list) : std::span<const float>();
}

std::span<const float> colors_of(const Element& geometry) {
    return held_list(geometry, "color", Type::colors, "color");
}

Binding binding_of(const Element& geometry, std::string_view per_vertex, std::string_view indices) {
    return {geometry.flag(per_vertex, true) ? Binding::Rate::vertex : Binding::Rate::face, geometry.integers(indices)};
}

// Exporters leave shapes with no points just to DEF an appearance, or for a script to fill.
bool lacks_faces(const Element& geometry) {
    return geometry.type == Type::face_set && (geometry.integers("coordIndex").empty() ||
                                               held_list(geometry, "coord", Type::coordinates, "point").empty());
}

}  // namespace

Look Vrml97Shapes::look_of(const Element* appearance, const Element& geometry) {
    Look look{.unlit = true, .two_sided = !geometry.flag("solid", true)};
    if (!appearance) return look;
    look.name = appearance->name;
    if (const Element* texture = appearance->child("texture", Type::texture); has_image(texture))
        look.texture = texture;
    if (const Element* transform = appearance->child("textureTransform", Type::texture_transform)) {
        look.texture_matrix = texture_matrix(*transform);
    }
    const Element* material = appearance->child("material", Type::material);
    if (!material) return look;

    if (!material->name.empty()) look.name = material->name;
    Vec3 diffuse = colors_of(geometry).empty() ? material->vec3("diffuseColor", Vec3(0.8F)) : Vec3(1);
    float opacity = 1 - material->real("transparency", 0);
    // A texture's colour replaces the material's, and so does its alpha; only grey multiplies.
    if (look.texture && (diffuse != Vec3(1) || opacity != 1)) {
        const std::uint32_t channels = builder_.materials.channels(*look.texture);
        if (channels >= 3) diffuse = Vec3(1);
        if (channels % 2 == 0) opacity = 1;
    }
    look.unlit = false;
    look.color = Vec4(diffuse, opacity);
    look.specular = material->vec3("specularColor", Vec3(0));
    look.emissive = material->vec3("emissiveColor", Vec3(0));
    look.shininess = material->real("shininess", look.shininess);
    return look;
}

void Vrml97Shapes::add_colors(FaceSet& set, const Element& geometry) {
    const std::span<const float> colors = colors_of(geometry);
    if (colors.empty()) return;
    std::vector<std::uint32_t> entries =
        set.corner_entries(binding_of(geometry, "colorPerVertex", "colorIndex"), colors.size() / 3);
    builder_.report.warn(geometry.place_of("colorIndex"), "bad-index",
                         "a corner names a colour that does not exist; using white",
                         static_cast<std::uint64_t>(std::ranges::count(entries, no_index)));
    for (const std::uint32_t entry : builder_.renumberer.compact(entries, colors.size() / 3)) {
        set.mesh.colors.values.emplace_back(glm::clamp(vec3_at(colors, entry), 0.0F, 1.0F), 1);
    }
    if (!set.mesh.colors.values.empty()) set.mesh.colors.indices = std::move(entries);
}

Mesh Vrml97Shapes::indexed_mesh(const Element& geometry, bool textured) {
    const bool is_grid = geometry.type == Type::elevation_grid;
    const Grid grid = is_grid ? make_grid(geometry, builder_.report) : Grid();
    const Element* coordinates = geometry.child("coord", Type::coordinates);
    FaceSet set(is_grid ? grid.points : coordinates->reals("point"),
                is_grid ? grid.coord_index : geometry.integers("coordIndex"), geometry.place_of("coordIndex"),
                builder_.report, builder_.renumberer);
    if (set.mesh.corners.empty()) return {};

    set.add_normals(held_list(geometry, "normal", Type::normals, "vector"),
                    binding_of(geometry, "normalPerVertex", "normalIndex"));
    add_colors(set, geometry);
    const std::span<const float> uvs = held_list(geometry, "texCoord", Type::texture_coordinates, "point");
    const Binding for_uvs{.indices = geometry.integers("texCoordIndex")};
    if (textured) {
        set.add_or_make_uvs(uvs.empty() ? grid.uvs : uvs, for_uvs);
    } else {
        set.add_uvs(uvs, for_uvs);
    }
    if (coordinates && animator_.drives(*coordinates)) animator_.add_frames(*coordinates, set);
    return std::move(set.mesh);
}

Mesh Vrml97Shapes::make_mesh(const Element& geometry, bool textured) {
    Mesh mesh;
    if (geometry.type == Type::face_set || geometry.type == Type::elevation_grid) {
        mesh = indexed_mesh(geometry, textured);
    } else {
        mesh = geometry.type == Type::extrusion ? make_extrusion(geometry) : make_primitive(geometry);
        if (geometry.type == Type::extrusion) weld_points(mesh);
        if (!textured) mesh.uv_sets.clear();
    }
    mesh.crease_angle = std::clamp(geometry.real("creaseAngle", 0), 0.0F, no_crease);
    if (geometry.type >= Type::box && geometry.type <= Type::cone) mesh.crease_angle = no_crease;
    if (!geometry.flag("ccw", true)) reverse_faces(mesh);
    return mesh;
}

std::uint32_t Vrml97Shapes::mesh_of(const Element& shape) {
    const Element* geometry = shape.child("geometry");
    if (!geometry || !is_geometry(geometry->type)) return no_index;
    if (lacks_faces(*geometry)) {
        if (!geometry->integers("coordIndex").empty())
            builder_.report.dropped(geometry->place, "face sets with no points");
        return no_index;
    }
    const Look look = look_of(shape.child("appearance", Type::appearance), *geometry);
    const std::uint32_t material = builder_.materials.add(look);
    const auto [entry, is_new] = by_geometry_and_material_.try_emplace({geometry, material});
    if (is_new) {
        Mesh mesh = make_mesh(*geometry, look.texture != nullptr);
        mesh.face_materials.assign(mesh.face_count(), material);
        entry->second = builder_.add_mesh(std::move(mesh), geometry->name.empty() ? shape.name : geometry->name);
    }
    return entry->second;
}

}  // namespace kiln::vrml
