#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

namespace kiln::vrml {

enum class Version : std::uint8_t { vrml1, vrml97 };

// Nodes of the two versions that do the same job share a type, even where their fields differ.
enum class Type : std::uint8_t {
    other,     // skipped by the parser
    instance,  // of a PROTO

    group,
    separator,
    transform_separator,
    transform_group,  // VRML 97's Transform
    switch_group,
    lod,
    inline_file,

    shape,
    face_set,
    box,
    sphere,
    cylinder,
    cone,
    elevation_grid,
    extrusion,

    perspective_camera,
    orthographic_camera,
    directional_light,
    point_light,
    spot_light,

    transform,  // any of VRML 1.0's but the next
    matrix_transform,
    coordinates,
    normals,
    colors,
    texture_coordinates,
    appearance,
    material,
    material_binding,
    normal_binding,
    shape_hints,
    light_model,
    texture,
    texture_transform,

    time_sensor,
    position_interpolator,
    orientation_interpolator,
    coordinate_interpolator,
};

constexpr bool is_group(Type type) {
    return type >= Type::group && type <= Type::inline_file;
}
constexpr bool is_geometry(Type type) {
    return type >= Type::face_set && type <= Type::extrusion;
}
constexpr bool is_camera(Type type) {
    return type == Type::perspective_camera || type == Type::orthographic_camera;
}
constexpr bool is_light(Type type) {
    return type >= Type::directional_light && type <= Type::spot_light;
}
// Whether it can become a node of the scene.
constexpr bool is_placed(Type type) {
    return type >= Type::group && type <= Type::spot_light;
}

struct FieldType {
    enum class Kind : std::uint8_t { real, integer, image, boolean, text, words, node };
    Kind kind = Kind::real;
    std::uint8_t width = 1;  // numbers in one value
    bool list = false;
};

// From a name such as "MFVec3f".
std::optional<FieldType> find_field_type(std::string_view name);

using FieldTypes = std::map<std::string_view, FieldType>;

struct NodeType {
    Type type = Type::other;
    FieldTypes fields;
    std::string_view loses;  // what kiln leaves out of every such node, in the plural; may be empty
};

// Null for a node that the version does not have, or of which kiln keeps nothing.
const NodeType* find_node_type(Version version, std::string_view name);

}  // namespace kiln::vrml
