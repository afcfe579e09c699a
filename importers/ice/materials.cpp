#include "importers/ice/materials.h"

namespace kiln::ice {
namespace {

// Ambient, specular level, filter, refraction and displacement maps have no role.
constexpr std::array<std::optional<TextureRole>, map_slot_count> slot_roles = {
    std::nullopt,        TextureRole::base_color,  TextureRole::specular, TextureRole::gloss,
    std::nullopt,        TextureRole::emissive,    TextureRole::opacity,  std::nullopt,
    TextureRole::height, TextureRole::environment, std::nullopt,          std::nullopt};
constexpr std::size_t diffuse_slot = 1;

// The exporter merges an opacity map into the alpha of an embedded diffuse map.
bool has_merged_opacity(const Material& material) {
    const TextureUse* base = find_slot(material, TextureRole::base_color);
    return base && base->image.embedded && base->image.embedded->pixels.channels == 4;
}

}  // namespace

MaterialMaker::MaterialMaker(ImportContext& context, const Records& records, std::vector<Material>& made)
    : context_(context), records_(records), made_(made) {
    for (const MaterialRecord& material : records.materials) materials_.try_emplace(material.id, &material);
    for (const TextureRecord& texture : records.textures) textures_.try_emplace(texture.id, &texture);
}

void MaterialMaker::assign(const NodeRecord& node, Mesh& mesh) {
    for (std::uint32_t& material : mesh.face_materials) {
        const auto [entry, is_new] = index_by_id_.try_emplace(material);
        if (is_new) {
            const auto record = materials_.find(material);
            entry->second =
                append(made_, record == materials_.end() ? make_plain(node, material) : make(*record->second));
        }
        material = entry->second;
    }
}

Material MaterialMaker::make_plain(const NodeRecord& node, std::uint32_t id) {
    if (id == no_index) return {.name = "default", .base_color = Vec4(MaxSurface().diffuse, 1)};
    context_.diagnostics.warn(records_.at(node.offset), "missing-material",
                              "'{}' names material {}, which the file does not hold; using magenta", node.name, id);
    return {.name = fmt::format("material_{}", id), .base_color = {1, 0, 1, 1}};
}

Material MaterialMaker::make(const MaterialRecord& record) {
    Material material{.name = record.name, .sides = record.two_sided ? Sides::both : Sides::front};
    const Location at = records_.at(record.offset);
    for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
        const std::uint32_t id = record.textures[slot];
        if (id == no_index) continue;
        if (!slot_roles[slot]) {
            if (id != record.textures[diffuse_slot])
                context_.diagnostics.dropped(at, "ambient, specular level, filter, refraction and displacement maps");
            continue;
        }
        TextureUse use{.role = *slot_roles[slot]};
        if (use.role == TextureRole::opacity && has_merged_opacity(material)) continue;
        if (const auto found = textures_.find(id); found == textures_.end()) {
            use.image = context_.report_missing_image(fmt::format("texture {}", id), use.role, at);
        } else {
            const TextureRecord& texture = *found->second;
            use.image = texture.embedded ? *texture.embedded
                                         : context_.find_image(texture.path, use.role, records_.at(texture.offset));
            // Materials share textures, so for the diffuse map the material's own settings win.
            const UvSettings& uv = slot == diffuse_slot && record.diffuse_uv ? *record.diffuse_uv : texture.uv;
            use.uv_transform = uv.transform;
            use.wrap_u = uv.wrap_u;
            use.wrap_v = uv.wrap_v;
        }
        if (use.role == TextureRole::environment) use.mapping = Mapping::sphere;
        if (use.role == TextureRole::environment || use.role == TextureRole::height)
            use.strength = record.amounts[slot];
        material.slots.push_back(std::move(use));
    }
    apply_max_surface(record.surface, material);
    if (record.glow && !find_slot(material, TextureRole::emissive)) material.emissive = *record.glow;
    if (record.additive && material.base_color.a < 1) {
        material.alpha_mode = AlphaMode::blend;
        material.layers.push_back({.kind = LayerKind::surface,
                                   .source = BlendFactor::source_alpha,
                                   .destination = BlendFactor::one,
                                   .writes_depth = false});
    }
    return material;
}

}  // namespace kiln::ice
