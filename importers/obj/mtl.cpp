#include "importers/obj/mtl.h"

#include <algorithm>
#include <cmath>

#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "importers/obj/map_options.h"

namespace kiln::obj {
namespace {

struct MapKeyword {
    std::string_view keyword;
    TextureRole role;
};

constexpr auto map_keywords = std::to_array<MapKeyword>({
    {"map_kd", TextureRole::base_color},
    {"map_ks", TextureRole::specular},
    {"map_ns", TextureRole::gloss},
    {"map_ke", TextureRole::emissive},
    {"map_d", TextureRole::opacity},
    {"map_opacity", TextureRole::opacity},
    {"refl", TextureRole::environment},
    {"map_refl", TextureRole::environment},
    {"norm", TextureRole::normal},
    {"map_kn", TextureRole::normal},
    {"map_normal", TextureRole::normal},
    {"bump", TextureRole::height},
    {"map_bump", TextureRole::height},
    {"map_pr", TextureRole::roughness},
    {"map_pm", TextureRole::metallic},
    {"map_ao", TextureRole::occlusion},
});

// In the order of a cube map's faces.
constexpr auto cube_sides =
    std::to_array<std::string_view>({"cube_right", "cube_left", "cube_top", "cube_bottom", "cube_front", "cube_back"});

// Exporters write these for every material, and they mean little or nothing to a game.
constexpr auto routine_keywords =
    std::to_array<std::string_view>({"ka", "ni", "tf", "kt", "km", "sharpness", "map_aat", "pcr", "anisor"});
// These matter only when they are not 0.
constexpr auto effect_keywords = std::to_array<std::string_view>({"ps", "pc", "aniso"});

bool is_named_like_normal_map(std::string_view name) {
    const std::string stem = to_lower(file_stem(tidy_file_name(name)));
    return stem.find("normal") != std::string::npos || stem.ends_with("_nrm") || stem.ends_with("_n") ||
           stem.ends_with("_ddn");
}

class MaterialReader {
public:
    MaterialReader(ImportContext& context, const TextFile& file, std::string name)
        : context_(context), file_(file), material_{.name = std::move(name)} {}

    void add(const Statement& statement) {
        at_ = file_.locate(statement.offset);
        const std::string& keyword = statement.keyword;
        if (const auto map = std::ranges::find(map_keywords, keyword, &MapKeyword::keyword);
            map != map_keywords.end()) {
            add_map(map->role, statement.rest);
        } else if (keyword == "kd" || keyword == "ks" || keyword == "ke") {
            (keyword == "kd" ? diffuse_ : keyword == "ks" ? specular_ : emissive_) = color(statement);
        } else if (keyword == "ns") {
            material_.shininess = number(statement).value_or(material_.shininess);
        } else if (keyword == "d" || keyword == "tr") {
            (keyword == "d" ? opacity_ : transparency_) = number(statement);
        } else if (keyword == "pr" || keyword == "pm") {
            (keyword == "pr" ? material_.roughness : material_.metallic) = number(statement);
        } else if (keyword == "illum") {
            has_highlight_ = number(statement).value_or(2) >= 2;
        } else if (keyword == "map_ka") {
            ambient_map_ = statement;
        } else if (std::ranges::find(routine_keywords, keyword) == routine_keywords.end()) {
            const bool is_effect = std::ranges::find(effect_keywords, keyword) != effect_keywords.end();
            if (!is_effect || number(statement) != 0.0F) drop(statement);
        }
    }

    Material finish() {
        finish_cube();
        // 3ds Max repeats the diffuse map as the ambient one.
        if (ambient_map_ && read_map_options(name_in(ambient_map_->rest)).name != diffuse_name_) drop(*ambient_map_);
        material_.base_color = Vec4(factor(diffuse_, TextureRole::base_color, plain_grey), opacity());
        material_.emissive = factor(emissive_, TextureRole::emissive, 0);
        if (has_highlight_ || has(TextureRole::specular))
            material_.specular = factor(specular_, TextureRole::specular, 0);
        if (has(TextureRole::roughness) && material_.roughness.value_or(0) == 0) material_.roughness = 1.0F;
        if (has(TextureRole::metallic) && material_.metallic.value_or(0) == 0) material_.metallic = 1.0F;
        return std::move(material_);
    }

private:
    bool has(TextureRole role) const { return find_slot(material_, role) != nullptr; }

    void drop(const Statement& statement) {
        context_.diagnostics.dropped(file_.locate(statement.offset),
                                     fmt::format("'{}' statements", excerpt(statement.keyword)));
    }

    // Some exporters write black beside a map, which would hide it.
    Vec3 factor(std::optional<Vec3> given, TextureRole role, float otherwise) const {
        if (has(role) && given.value_or(Vec3(0)) == Vec3(0)) return Vec3(1);
        return given.value_or(Vec3(otherwise));
    }

    float opacity() const {
        // Exporters disagree on which way round Tr is, and none means "invisible" by a bare `Tr 1`.
        const float value = opacity_.value_or(transparency_ == 1.0F ? 1 : 1 - transparency_.value_or(0));
        return value <= 0 && has(TextureRole::opacity) ? 1 : std::clamp(value, 0.0F, 1.0F);
    }

    std::optional<NumberList> numbers(const Statement& statement, bool is_color) {
        std::string_view rest = statement.rest;
        if (starts_with_ignoring_case(rest, "-halo")) rest.remove_prefix(5);
        NumberList list = read_numbers(rest);
        if (list.fault.empty() && (list.count == 0 || (is_color && (list.count == 2 || list.count > 4)))) {
            list.fault = is_color ? "expected 1 or 3 numbers" : "expected a number";
        }
        if (!std::ranges::all_of(list.values, [](float value) { return std::abs(value) < 1e9F; }))
            list.fault = "a number is not usable";
        if (list.fault.empty()) return list;
        context_.diagnostics.warn(at_, "bad-number", "{}; this '{}' is ignored", list.fault, statement.keyword);
        return std::nullopt;
    }

    std::optional<float> number(const Statement& statement) {
        const std::optional<NumberList> list = numbers(statement, false);
        return list ? std::optional(list->values[0]) : std::nullopt;
    }

    std::optional<Vec3> color(const Statement& statement) {
        const std::optional<NumberList> list = numbers(statement, true);
        if (!list) return std::nullopt;
        const Vec3 value =
            list->count == 1 ? Vec3(list->values[0]) : Vec3(list->values[0], list->values[1], list->values[2]);
        // Emission can be brighter than white; a surface colour that far above 1 is on a scale of 255.
        const bool in_bytes = statement.keyword == "kd" && std::max({value.r, value.g, value.b}) > 10;
        return glm::max(in_bytes ? value / 255.0F : value, 0.0F);
    }

    ImageExpression find_map_image(const std::string& name, TextureRole role) {
        const std::string_view uncommented = before_possible_comment(name);
        if (uncommented == name) return context_.find_image(name, role, at_);
        if (auto found = context_.look_for_image(name, at_)) return file_image(std::move(*found));
        if (auto found = context_.look_for_image(uncommented, at_)) return file_image(std::move(*found));
        return context_.report_missing_image(name, role, at_);
    }

    void add_map(TextureRole role, std::string_view rest) {
        const MapOptions map = read_map_options(name_in(rest));
        if (tidy_file_name(map.name) == ".") return;  // Blender writes a bare dot for a map with no image
        for (const std::string& option : map.ignored)
            context_.diagnostics.dropped(at_, fmt::format("'{}' map options", option));
        TextureUse use{.role = role, .image = find_map_image(map.name, role)};
        if (role == TextureRole::base_color) diffuse_name_ = map.name;
        if (role == TextureRole::height && use.image.op == ImageOp::missing && is_named_like_normal_map(map.name)) {
            use.role = TextureRole::normal;
        }
        if (role == TextureRole::height || role == TextureRole::normal) use.strength = map.bump_multiplier;
        if (role == TextureRole::environment) use.mapping = Mapping::sphere;
        if (map.clamp) use.wrap_u = use.wrap_v = Wrap::clamp;
        // Scale, then offset, in OBJ's coordinates, whose v runs the other way.
        use.uv_transform = UvMatrix(map.scale.x, 0, 0, map.scale.y, map.offset.x, 1 - map.scale.y - map.offset.y);
        const std::size_t channel = std::string_view("rgbm").find(map.channel);
        if (channel != std::string_view::npos && !holds_color(role) && role != TextureRole::normal &&
            use.image.op == ImageOp::file) {
            use.image = apply(ImageOp::extract_channel, std::move(use.image), {static_cast<double>(channel)});
        }
        if (const auto side = std::ranges::find(cube_sides, map.type);
            side != cube_sides.end() && role == TextureRole::environment) {
            cube_.resize(cube_sides.size(), solid_image(0, 0, 0));
            cube_[static_cast<std::size_t>(side - cube_sides.begin())] = std::move(use.image);
            return;
        }
        // A repeated statement replaces the earlier one, as when both `bump` and `map_bump` are written.
        std::erase_if(material_.slots, [&](const TextureUse& earlier) { return earlier.role == use.role; });
        material_.slots.push_back(std::move(use));
    }

    void finish_cube() {
        if (cube_.empty()) return;
        material_.slots.push_back({.role = TextureRole::environment,
                                   .image = {.op = ImageOp::cube_from_faces, .inputs = std::move(cube_)},
                                   .mapping = Mapping::cube_world});
    }

    ImportContext& context_;
    const TextFile& file_;
    Location at_;
    Material material_;
    std::optional<Vec3> diffuse_;
    std::optional<Vec3> specular_;
    std::optional<Vec3> emissive_;
    std::optional<float> opacity_;
    std::optional<float> transparency_;
    bool has_highlight_ = true;
    std::string diffuse_name_;
    std::optional<Statement> ambient_map_;
    std::vector<ImageExpression> cube_;
};

}  // namespace

Material read_material(ImportContext& context, const TextFile& file, std::string name,
                       std::span<const Statement> statements) {
    MaterialReader reader(context, file, std::move(name));
    for (const Statement& statement : statements) reader.add(statement);
    return reader.finish();
}

}  // namespace kiln::obj
