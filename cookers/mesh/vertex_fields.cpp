#include "cookers/mesh/vertex_fields.h"

#include <algorithm>
#include <array>

namespace kiln {
namespace {

constexpr std::array<std::string_view, 8> field_names = {"position", "normal", "tangent", "uv0",
                                                         "uv1",      "color",  "joints",  "weights"};
constexpr std::array<std::string_view, 3> form_suffixes = {"", ":float", ":xyz"};

std::optional<VertexField> parse_field(std::string_view text) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    const std::string_view name = text.substr(0, colon);
    const auto kind = std::ranges::find(field_names, name == "uv" ? "uv0" : name);
    const auto form = std::ranges::find(form_suffixes, text.substr(colon));
    if (kind == field_names.end() || form == form_suffixes.end()) return std::nullopt;
    const VertexField field{static_cast<VertexField::Kind>(kind - field_names.begin()),
                            static_cast<VertexField::Form>(form - form_suffixes.begin())};
    const bool is_direction = field.kind == VertexField::Kind::normal || field.kind == VertexField::Kind::tangent;
    if (field.form == VertexField::Form::xyz && !is_direction) return std::nullopt;
    return field;
}

}  // namespace

std::optional<std::vector<VertexField>> parse_vertex_fields(std::string_view text) {
    std::vector<VertexField> fields;
    if (text == "auto") return fields;
    for (std::size_t begin = text.find_first_not_of(", "); begin < text.size();) {
        const std::string_view word = text.substr(begin, text.find_first_of(", ", begin) - begin);
        const std::optional<VertexField> field = parse_field(word);
        if (!field || lists(fields, field->kind)) return std::nullopt;
        fields.push_back(*field);
        begin = text.find_first_not_of(", ", begin + word.size());
    }
    if (!lists(fields, VertexField::Kind::position)) return std::nullopt;
    return fields;
}

std::string to_string(const std::vector<VertexField>& fields) {
    std::string text;
    for (const VertexField field : fields) {
        text.append(text.empty() ? "" : ",").append(field_names[static_cast<std::size_t>(field.kind)]);
        text.append(form_suffixes[static_cast<std::size_t>(field.form)]);
    }
    return text.empty() ? "auto" : text;
}

bool lists(const std::vector<VertexField>& fields, VertexField::Kind kind) {
    return std::ranges::find(fields, kind, &VertexField::kind) != fields.end();
}

}  // namespace kiln
