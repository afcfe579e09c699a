#include "cookers/material/cook_materials.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "cookers/image/uv_islands.h"
#include "formats/base/portable_math.h"
#include "formats/pack/material_layout.h"

namespace kiln {
namespace {

pack::Float3 linear_color(Vec3 srgb) {
    const auto linear = [](float value) {
        return static_cast<float>(portable::srgb_to_linear(std::clamp(value, 0.0F, 1e4F)));
    };
    return {linear(srgb.r), linear(srgb.g), linear(srgb.b)};
}

// A material has room for one normal map, and a real one beats a height map.
bool is_drawn(const Material& material, const TextureUse& slot) {
    return find_slot(material, slot.role) == &slot &&
           (slot.role != TextureRole::height || !find_slot(material, TextureRole::normal));
}

const Layer* layer_drawing(const Material& material, const TextureUse& slot) {
    const auto found = std::ranges::find_if(material.layers, [&](const Layer& layer) {
        return layer.kind != LayerKind::surface && layer.texture && layer.texture->role == slot.role &&
               canonical_form(layer.texture->image) == canonical_form(slot.image);
    });
    return found == material.layers.end() ? nullptr : &*found;
}

// A layer that does not hide its clear texels shows their colour, so for it alpha is not opacity.
void set_alpha_use(TextureRequest& request, const Layer& layer) {
    const TimeExpression& reference = layer.alpha_reference;
    if (layer.alpha_test == AlphaTest::greater || layer.alpha_test == AlphaTest::greater_or_equal) {
        const bool constant = reference.size() == 1 && reference[0].op == TimeOp::constant;
        request.alpha_cutoff = constant ? reference[0].value : 0.5F;
        request.alpha_mode =
            (constant || reference.empty()) && request.alpha_cutoff > 0 ? AlphaMode::mask : AlphaMode::blend;
    } else {
        const bool fades = layer.source == BlendFactor::source_alpha && layer.alpha_test == AlphaTest::none;
        request.alpha_mode = fades ? AlphaMode::blend : AlphaMode::opaque;
    }
}

class MaterialCooker {
public:
    MaterialCooker(const Scene& scene, pack::AssetBuilder& asset, Diagnostics& diagnostics)
        : islands_(scene), asset_(asset), diagnostics_(diagnostics) {}

    void add(const Material& material) {
        const float opacity = std::clamp(material.base_color.a, 0.0F, 1.0F);
        const pack::Float3 base = linear_color(Vec3(material.base_color));
        const float shininess = std::max(material.shininess, 0.0F);
        pack::Material cooked{
            .name = asset_.text(material.name),
            .hidden = material.hidden,
            .unlit = material.unlit,
            .sides = material.sides,
            .alpha_mode = material.alpha_mode.value_or(opacity < 1 ? AlphaMode::blend : AlphaMode::opaque),
            .alpha_from_textures = !material.alpha_mode,
            .metallic_roughness = material.metallic || material.roughness,
            .alpha_cutoff = material.alpha_cutoff,
            .base_color = {base[0], base[1], base[2], opacity},
            .specular = linear_color(material.specular),
            .emissive = linear_color(material.emissive),
            .shininess = shininess,
            .metallic = std::clamp(material.metallic.value_or(0), 0.0F, 1.0F),
            // The usual match between a Blinn-Phong exponent and perceptual roughness.
            .roughness = std::clamp(material.roughness.value_or(std::sqrt(std::sqrt(2 / (shininess + 2)))), 0.0F, 1.0F),
        };
        const std::size_t first_slot = uses_.size();
        for (const TextureUse& slot : material.slots) {
            const Layer* by_layer = layer_drawing(material, slot);
            if (is_drawn(material, slot)) {
                add_use(slot, material, by_layer).drawn_by_layer = by_layer != nullptr;
            } else if (!by_layer) {
                diagnostics_.dropped({}, fmt::format("second {} maps of a material", to_string(slot.role)));
            }
        }
        cooked.slots = pack::range_since(first_slot, uses_);
        const std::size_t first_layer = layers_.size();
        for (const Layer& layer : material.layers) add_layer(layer, material);
        cooked.layers = pack::range_since(first_layer, layers_);
        materials_.push_back(cooked);
    }

    std::vector<TextureRequest> finish() {
        asset_.table(pack::materials_chunk, std::move(materials_));
        asset_.table(pack::texture_uses_chunk, std::move(uses_));
        asset_.table(pack::layers_chunk, std::move(layers_));
        asset_.table(pack::uv_steps_chunk, std::move(uv_steps_));
        asset_.table(pack::time_steps_chunk, std::move(time_steps_));
        asset_.table(pack::table_values_chunk, std::move(table_values_));
        return std::move(requests_);
    }

private:
    pack::TextureUse& add_use(const TextureUse& use, const Material& material, const Layer* layer) {
        TextureRequest request{use.image, use.role, use.mapping, use.wrap_u, use.wrap_v, use.nearest};
        if ((use.role == TextureRole::base_color || use.role == TextureRole::opacity) && material.alpha_mode) {
            request.alpha_mode = material.alpha_mode;
            request.alpha_cutoff = material.alpha_cutoff;
        }
        if (layer && layer->kind != LayerKind::surface && holds_color(use.role)) set_alpha_use(request, *layer);
        request.islands = islands_.islands(static_cast<std::uint32_t>(materials_.size()), use);
        const auto [entry, is_new] = request_by_identity_.try_emplace(texture_identity(request), requests_.size());
        is_new ? requests_.push_back(std::move(request)) : merge_requests(requests_[entry->second], request);
        if (use.uv_set > 1) {
            diagnostics_.warn({}, "uv-set", "material '{}' uses UV set {}, and packs hold two; using the second",
                              material.name, use.uv_set + 1);
        }
        const UvMatrix& uv = use.uv_transform;
        return uses_.emplace_back(pack::TextureUse{
            .texture = static_cast<std::uint32_t>(entry->second),
            .role = use.role == TextureRole::height ? TextureRole::normal : use.role,
            .mapping = use.mapping,
            .uv_set = static_cast<std::uint8_t>(std::min(use.uv_set, 1U)),
            .uv_transform = {uv[0].x, uv[1].x, uv[2].x, uv[0].y, uv[1].y, uv[2].y},
            .strength = use.strength,
            .frame_rate = use.frame_rate,
        });
    }

    pack::Range add_program(const TimeExpression& steps, const Material& material) {
        const std::size_t first = time_steps_.size();
        int depth = 0;
        for (const TimeStep step : steps) {
            depth += stack_change(step.op);
            if (depth > static_cast<int>(pack::time_stack_size)) {
                fail({}, "past-limit", "an expression of material '{}' holds more than {} values at once",
                     material.name, pack::time_stack_size);
            }
            pack::TimeStep& cooked = time_steps_.emplace_back(pack::TimeStep{.op = step.op});
            if (step.op == TimeOp::constant) cooked.value = step.value;
            if (step.op != TimeOp::table) continue;
            const LookupTable& table = material.tables[static_cast<std::size_t>(step.value)];
            const auto [entry, is_new] = table_ranges_.try_emplace(table.values);
            if (is_new) {
                table_values_.insert(table_values_.end(), table.values.begin(), table.values.end());
                entry->second = pack::range_since(table_values_.size() - table.values.size(), table_values_);
            }
            cooked = {.op = step.op, .clamp = table.clamp, .snap = table.snap, .table = entry->second};
        }
        return pack::range_since(first, time_steps_);
    }

    void add_layer(const Layer& layer, const Material& material) {
        pack::Layer cooked{
            .kind = layer.kind,
            .source = layer.source,
            .destination = layer.destination,
            .alpha_test = layer.alpha_test,
            .vertex_color = layer.vertex_color,
            .writes_depth = layer.writes_depth,
            .channel_mask = layer.channel_mask,
            .condition = add_program(layer.condition, material),
            .alpha_reference = add_program(layer.alpha_reference, material),
        };
        for (std::size_t i = 0; i < layer.color.size(); ++i) cooked.color[i] = add_program(layer.color[i], material);
        if (layer.texture) {
            cooked.texture_use = static_cast<std::uint32_t>(uses_.size());
            add_use(*layer.texture, material, &layer);
        }
        const std::size_t first_step = uv_steps_.size();
        for (const UvStep& step : layer.uv_steps) {
            uv_steps_.push_back(
                {.op = step.op, .a = add_program(step.a, material), .b = add_program(step.b, material)});
        }
        cooked.uv_steps = pack::range_since(first_step, uv_steps_);
        layers_.push_back(cooked);
    }

    UvIslandFinder islands_;
    pack::AssetBuilder& asset_;
    Diagnostics& diagnostics_;
    std::vector<pack::Material> materials_;
    std::vector<pack::TextureUse> uses_;
    std::vector<pack::Layer> layers_;
    std::vector<pack::UvStep> uv_steps_;
    std::vector<pack::TimeStep> time_steps_;
    std::vector<float> table_values_;
    std::map<std::vector<float>, pack::Range> table_ranges_;
    std::vector<TextureRequest> requests_;
    std::map<std::string, std::size_t> request_by_identity_;
};

void cook_variants(const Scene& scene, pack::AssetBuilder& asset) {
    std::vector<pack::Variant> variants;
    std::vector<std::uint32_t> materials;
    for (const MaterialVariant& variant : scene.variants) {
        const std::size_t first = materials.size();
        materials.insert(materials.end(), variant.materials.begin(), variant.materials.end());
        variants.push_back({asset.text(variant.name), pack::range_since(first, materials)});
    }
    asset.table(pack::variants_chunk, std::move(variants));
    asset.table(pack::variant_materials_chunk, std::move(materials));
}

}  // namespace

std::vector<TextureRequest> cook_materials(const Scene& scene, pack::AssetBuilder& asset, Diagnostics& diagnostics) {
    MaterialCooker cooker(scene, asset, diagnostics);
    for (const Material& material : scene.materials) cooker.add(material);
    cook_variants(scene, asset);
    return cooker.finish();
}

}  // namespace kiln
