#include "importers/ase/materials.h"

#include <algorithm>
#include <cmath>

#include "formats/base/portable_math.h"
#include "importers/idtech/declared_material.h"

namespace kiln::ase {
namespace {

// As Doom 3 does it: tile, then offset, then turn about the origin.
UvMatrix uv_transform_of(const Map& map) {
    const Vec2 tiling(map.tiling.x == 0 ? 1 : map.tiling.x, map.tiling.y == 0 ? 1 : map.tiling.y);
    const auto cosine = static_cast<float>(portable::cos(map.angle));
    const auto sine = static_cast<float>(portable::sin(map.angle));
    const auto turn = [&](float s, float t) { return Vec2(s * cosine + t * sine, t * cosine - s * sine); };
    return {turn(tiling.x, 0), turn(0, tiling.y), turn(-map.uv_offset.x, map.uv_offset.y)};
}

bool looks_like_path(std::string_view name) {
    return name.find_first_of("/\\") != std::string_view::npos;
}

}  // namespace

void MaterialTable::assign(const Object& object, Mesh& mesh) {
    const auto named = document_.materials.find(object.material.value_or(0));
    if (named == document_.materials.end() || (!object.material && object.wire_color)) {
        // Some exporters write a reference of 0 along with an empty list.
        const bool is_missing = object.material && (*object.material != 0 || !document_.materials.empty());
        if (is_missing) {
            context_.diagnostics.warn(file_.locate(object.offset), "missing-material",
                                      "'{}' names material {}, which is not in the list; using magenta", object.name,
                                      *object.material);
        }
        std::ranges::fill(
            mesh.face_materials,
            index_of_plain(is_missing ? Vec3(1, 0, 1) : object.wire_color.value_or(MaxSurface().diffuse), is_missing));
        return;
    }
    for (std::uint32_t& material : mesh.face_materials) {
        const MaterialBlock* block = &named->second;
        while (!block->submaterials.empty()) block = &block->submaterials[material % block->submaterials.size()];
        material = index_of(*block);
    }
}

std::uint32_t MaterialTable::index_of(const MaterialBlock& block) {
    const auto [entry, is_new] = index_by_block_.try_emplace(&block);
    if (is_new) entry->second = append(made_, make(block));
    return entry->second;
}

std::uint32_t MaterialTable::index_of_plain(Vec3 color, bool is_stand_in) {
    const auto byte = [](float value) { return std::lround(std::clamp(value, 0.0F, 1.0F) * 255); };
    const std::string name =
        is_stand_in ? "missing" : fmt::format("color_{:02x}{:02x}{:02x}", byte(color.r), byte(color.g), byte(color.b));
    const auto [entry, is_new] = index_by_plain_name_.try_emplace(name);
    if (is_new) entry->second = append(made_, {.name = name, .base_color = Vec4(color, 1)});
    return entry->second;
}

// In id games the bitmap or the material's name is a shader's, so both are tried as declarations before images.
Material MaterialTable::make(const MaterialBlock& block) {
    const auto diffuse = std::ranges::find(block.maps, TextureRole::base_color, &Map::role);
    const Map diffuse_map = diffuse == block.maps.end() ? Map{.offset = block.offset} : *diffuse;
    const Location diffuse_at = file_.locate(diffuse_map.offset);
    for (const std::string& name : {diffuse_map.bitmap, block.name}) {
        std::optional<Material> declared =
            name.empty() ? std::nullopt : find_declared_material(context_, name, diffuse_at);
        if (!declared) continue;
        const UvMatrix outer = uv_transform_of(diffuse_map);
        const auto tile = [&](TextureUse& use) {
            use.uv_transform = {use.uv_transform * Vec3(outer[0], 0), use.uv_transform * Vec3(outer[1], 0),
                                use.uv_transform * Vec3(outer[2], 1)};
        };
        std::ranges::for_each(declared->slots, tile);
        for (Layer& layer : declared->layers) {
            if (layer.texture) tile(*layer.texture);
        }
        return std::move(*declared);
    }

    Material material{.name = block.name, .sides = block.two_sided ? Sides::both : Sides::front};
    std::vector<Map> maps = block.maps;
    if (diffuse == block.maps.end() && looks_like_path(block.name)) maps.insert(maps.begin(), diffuse_map);
    for (const Map& map : maps) {
        const Location at = file_.locate(map.offset);
        std::optional<std::string> path =
            map.bitmap.empty() ? std::nullopt : look_for_game_image(context_, map.bitmap, at);
        const bool name_may_be_image = map.role == TextureRole::base_color && looks_like_path(block.name);
        if (!path && name_may_be_image) path = look_for_game_image(context_, block.name, at);
        if (!path && map.bitmap.empty()) {
            if (map.offset != block.offset) context_.diagnostics.dropped(at, "maps that have no image");
            continue;
        }
        material.slots.push_back({
            .role = map.role,
            .image = path ? file_image(std::move(*path)) : context_.report_missing_image(map.bitmap, map.role, at),
            .mapping = map.role == TextureRole::environment ? Mapping::sphere : Mapping::uv,
            .uv_transform = uv_transform_of(map),
            .strength = map.role == TextureRole::height || map.role == TextureRole::environment ? map.amount : 1,
        });
    }
    apply_max_surface(block.surface, material);
    return material;
}

}  // namespace kiln::ase
