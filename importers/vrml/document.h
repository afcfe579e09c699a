#pragma once

#include <span>

#include "formats/scene/vectors.h"
#include "importers/vrml/node_types.h"
#include "importers/vrml/report.h"

// A parsed file. USE makes its nodes a graph without cycles; a Library owns them all.
namespace kiln::vrml {

struct Element;
struct Prototype;

using Elements = std::span<const Element* const>;

// What one field holds, in the one array that suits its type.
struct Value {
    Place place;
    std::vector<float> reals;
    std::vector<std::int32_t> integers;  // also booleans, and an image's size and pixels
    std::vector<std::string> texts;      // also the words of an enumeration or a mask
    std::vector<const Element*> nodes;
};

struct Field {
    std::string_view name;
    const Value* value = nullptr;
    std::string_view is;  // in a PROTO's body, in place of a value: the field of the interface that supplies it
};

// An event of a node, named without "set_" or "_changed".
struct Socket {
    const Element* element = nullptr;
    std::string_view event;
};
std::string_view event_name(std::string_view written);

struct Route {
    Place place;
    Socket from;
    Socket to;
};

// A VRML node, called an element to tell it from a node of the Scene.
struct Element {
    Type type = Type::other;
    Version version = Version::vrml1;
    bool open = false;    // its closing brace has not been read yet
    bool routed = false;  // a ROUTE names it, so each instance of a PROTO needs a copy
    Place place;
    std::string_view name;  // from DEF
    std::vector<Field> fields;

    // An instance has a prototype until it is expanded. Then it has the node that stands for it, unless the body was
    // empty, and the sockets inside to which each of its own events leads.
    const Prototype* prototype = nullptr;
    const Element* body = nullptr;
    std::vector<std::pair<std::string_view, Socket>> links;

    // Null if the field is not written.
    const Value* find(std::string_view field) const;
    // Where the field is written, or else the node.
    Place place_of(std::string_view field) const;

    // These give `fallback`, or nothing, for a field that is not written.
    std::span<const float> reals(std::string_view field, std::span<const float> fallback = {}) const;
    std::span<const std::int32_t> integers(std::string_view field) const;
    std::span<const std::string> texts(std::string_view field) const;
    Elements nodes(std::string_view field) const;
    float real(std::string_view field, float fallback) const;
    std::int32_t integer(std::string_view field, std::int32_t fallback) const;
    bool flag(std::string_view field, bool fallback) const { return integer(field, fallback ? 1 : 0) != 0; }
    Vec2 vec2(std::string_view field, Vec2 fallback) const;
    Vec3 vec3(std::string_view field, Vec3 fallback) const;
    Quat rotation(std::string_view field) const;
    // Whether an enumeration is, or a mask holds, that word.
    bool says(std::string_view field, std::string_view word) const;

    // The node in a field, looking through instances; null if there is none, or if it is not of the type wanted.
    const Element* child(std::string_view field) const;
    const Element* child(std::string_view field, Type wanted) const;
};

struct Prototype {
    std::string_view name;
    FieldTypes interface;  // fields and events
    std::vector<Field> defaults;
    std::vector<const Element*> body;
    std::vector<Route> routes;
    std::uint64_t steps = 0;  // of work in expanding one instance
    bool open = true;
};

struct Document {
    TextFile text;
    Version version = Version::vrml1;
    bool open = true;
    std::vector<const Element*> roots;
    std::vector<Route> routes;
    std::vector<const Prototype*> prototypes;  // those of its top level, which an EXTERNPROTO may name
};

// Entries of a flat list of numbers.
inline Vec2 vec2_at(std::span<const float> numbers, std::size_t index) {
    return {numbers[2 * index], numbers[2 * index + 1]};
}
inline Vec3 vec3_at(std::span<const float> numbers, std::size_t index) {
    return {numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]};
}
Quat rotation_at(std::span<const float> numbers, std::size_t index);

}  // namespace kiln::vrml
