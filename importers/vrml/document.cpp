#include "importers/vrml/document.h"

#include <algorithm>

#include "formats/base/strings.h"
#include "formats/scene/transform.h"

namespace kiln::vrml {

std::string_view event_name(std::string_view written) {
    constexpr std::string_view prefix = "set_";
    constexpr std::string_view suffix = "_changed";
    if (written.starts_with(prefix)) written.remove_prefix(prefix.size());
    if (written.ends_with(suffix)) written.remove_suffix(suffix.size());
    return written;
}

Quat rotation_at(std::span<const float> numbers, std::size_t index) {
    return rotation_about(vec3_at(numbers.subspan(4 * index), 0), numbers[4 * index + 3]);
}

const Value* Element::find(std::string_view field) const {
    for (const Field& each : fields) {
        if (each.name == field) return each.value;
    }
    return nullptr;
}

Place Element::place_of(std::string_view field) const {
    const Value* value = find(field);
    return value ? value->place : place;
}

std::span<const float> Element::reals(std::string_view field, std::span<const float> fallback) const {
    const Value* value = find(field);
    return value ? value->reals : fallback;
}

std::span<const std::int32_t> Element::integers(std::string_view field) const {
    const Value* value = find(field);
    return value ? value->integers : std::span<const std::int32_t>();
}

std::span<const std::string> Element::texts(std::string_view field) const {
    const Value* value = find(field);
    return value ? value->texts : std::span<const std::string>();
}

Elements Element::nodes(std::string_view field) const {
    const Value* value = find(field);
    return value ? value->nodes : Elements();
}

float Element::real(std::string_view field, float fallback) const {
    const auto numbers = reals(field);
    return numbers.empty() ? fallback : numbers[0];
}

std::int32_t Element::integer(std::string_view field, std::int32_t fallback) const {
    const auto numbers = integers(field);
    return numbers.empty() ? fallback : numbers[0];
}

Vec2 Element::vec2(std::string_view field, Vec2 fallback) const {
    const auto numbers = reals(field);
    return numbers.size() < 2 ? fallback : vec2_at(numbers, 0);
}

Vec3 Element::vec3(std::string_view field, Vec3 fallback) const {
    const auto numbers = reals(field);
    return numbers.size() < 3 ? fallback : vec3_at(numbers, 0);
}

Quat Element::rotation(std::string_view field) const {
    const auto numbers = reals(field);
    return numbers.size() < 4 ? Quat(1, 0, 0, 0) : rotation_at(numbers, 0);
}

bool Element::says(std::string_view field, std::string_view word) const {
    return std::ranges::any_of(texts(field), [&](const std::string& text) { return equal_ignoring_case(text, word); });
}

const Element* Element::child(std::string_view field) const {
    const Elements held = nodes(field);
    const Element* element = held.empty() ? nullptr : held[0];
    while (element && element->type == Type::instance) element = element->body;
    return element;
}

const Element* Element::child(std::string_view field, Type wanted) const {
    const Element* element = child(field);
    return element && element->type == wanted ? element : nullptr;
}

}  // namespace kiln::vrml
