#include "importers/idtech/materials/stages.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/base/portable_math.h"
#include "importers/idtech/materials/time_expression.h"

namespace kiln::idtech {
namespace {

constexpr std::uint8_t color_channels = 0x7;

bool blends_as(const Layer& layer, BlendFactor source, BlendFactor destination) {
    return layer.source == source && layer.destination == destination;
}

bool is_opaque(const Layer& layer) {
    return blends_as(layer, BlendFactor::one, BlendFactor::zero);
}

bool is_additive(const Layer& layer) {
    return blends_as(layer, BlendFactor::one, BlendFactor::one) ||
           blends_as(layer, BlendFactor::source_alpha, BlendFactor::one);
}

// It leaves the picture as it is, and can only cut holes with an alpha test.
bool is_mask(const Stage& stage) {
    return stage.use == StageUse::plain && blends_as(stage.layer, BlendFactor::zero, BlendFactor::one);
}

bool is_constant(const TimeExpression& expression) {
    return constant_value(expression, 0).has_value();
}

// The constant channels of the colour, with 1 for those that vary.
Vec4 constant_color(const Layer& layer) {
    Vec4 color(1);
    for (int i = 0; i < 4; ++i) color[i] = std::clamp(constant_value(layer.color[i], 1).value_or(1), 0.0F, 1.0F);
    return color;
}

bool changes_nothing(const Stage& stage) {
    const Layer& layer = stage.layer;
    if (constant_value(layer.condition, 1) == 0.0F) return true;
    if (is_mask(stage)) return layer.alpha_test == AlphaTest::none || !stage.has_image;
    const bool multiplies = blends_as(layer, BlendFactor::destination_color, BlendFactor::zero) ||
                            blends_as(layer, BlendFactor::zero, BlendFactor::source_color);
    return multiplies && !stage.has_image && layer.kind == LayerKind::unlit &&
           std::ranges::all_of(layer.color, [](const TimeExpression& each) { return constant_value(each, 1) == 1.0F; });
}

Mat3 uv_matrix(UvOp op, float a, float b) {
    const auto about_center = [](Vec2 s_axis, Vec2 t_axis) {
        return Mat3(Vec3(s_axis, 0), Vec3(t_axis, 0), Vec3(0.5F - 0.5F * (s_axis + t_axis), 1));
    };
    switch (op) {
        case UvOp::translate: return {1, 0, 0, 0, 1, 0, a, b, 1};
        case UvOp::scale: return {a, 0, 0, 0, b, 0, 0, 0, 1};
        case UvOp::center_scale: return about_center({a, 0}, {0, b});
        case UvOp::shear: return about_center({1, b}, {a, 1});
        default: break;
    }
    const double angle = 2 * std::numbers::pi * (a - std::floor(a));
    const auto sine = static_cast<float>(portable::sin(angle));
    const auto cosine = static_cast<float>(portable::cos(angle));
    return about_center({cosine, sine}, {-sine, cosine});
}

// Moves the steps before the first that varies into the texture's own transform.
void fold_constant_uv_steps(Stage& stage) {
    std::vector<UvStep>& steps = stage.layer.uv_steps;
    Mat3 matrix(stage.texture.uv_transform);
    auto step = steps.begin();
    for (; step != steps.end() && is_constant(step->a) && is_constant(step->b); ++step) {
        matrix = uv_matrix(step->op, *constant_value(step->a, 0), *constant_value(step->b, 0)) * matrix;
    }
    steps.erase(steps.begin(), step);
    stage.texture.uv_transform = UvMatrix(matrix);
}

void find_images(ImageExpression& image, TextureRole role, const Location& named_at, GameFiles& game) {
    for (ImageExpression& input : image.inputs) {
        find_images(input, image.op == ImageOp::doom_heightmap ? TextureRole::height : role, named_at, game);
    }
    if (image.op != ImageOp::missing) return;
    const std::optional<std::string> found = game.find_image(image.name, named_at);
    image = found ? file_image(*found) : game.context().report_missing_image(image.name, role, named_at);
}

bool can_be_base(const Stage& stage) {
    return stage.use == StageUse::plain && stage.has_image && !source_images(stage.texture.image).empty() &&
           stage.texture.mapping == Mapping::uv && !is_mask(stage) && (stage.layer.channel_mask & color_channels) != 0;
}

// The stage that gives the base colour, or null.
const Stage* find_base(const ScriptedMaterial& script) {
    auto base = std::ranges::find(script.stages, StageUse::diffuse, &Stage::use);
    if (base == script.stages.end() && script.added_stages_glow) {
        base = std::ranges::find_if(script.stages,
                                    [](const Stage& each) { return can_be_base(each) && !is_additive(each.layer); });
    }
    if (base == script.stages.end()) base = std::ranges::find_if(script.stages, can_be_base);
    return base == script.stages.end() ? nullptr : &*base;
}

// Empty for a stage that is only a layer.
std::optional<TextureRole> slot_role(const Stage& stage, bool is_base, bool added_stages_glow) {
    if (stage.use == StageUse::diffuse) return TextureRole::base_color;
    if (stage.use == StageUse::bump) return TextureRole::normal;
    if (stage.use == StageUse::specular) return TextureRole::specular;
    if (is_mask(stage)) return TextureRole::opacity;
    if (stage.texture.mapping != Mapping::uv) return TextureRole::environment;
    if (is_additive(stage.layer) && (added_stages_glow || !is_base)) return TextureRole::emissive;
    return is_base ? std::optional(TextureRole::base_color) : std::nullopt;
}

void fill_slots(ScriptedMaterial& script, const Stage* base, GameFiles& game) {
    Material& material = script.material;
    for (Stage& stage : script.stages) {
        if (!stage.has_image) continue;
        const std::optional<TextureRole> role = slot_role(stage, &stage == base, script.added_stages_glow);
        stage.texture.role = role.value_or(TextureRole::base_color);
        find_images(stage.texture.image, stage.texture.role, stage.location, game);
        if (!role) continue;
        if (role == TextureRole::specular && !find_slot(material, *role))
            material.specular = constant_color(stage.layer);
        if (role == TextureRole::emissive && !find_slot(material, *role))
            material.emissive = constant_color(stage.layer);
        material.slots.push_back(stage.texture);
    }
    if (!base) return;
    material.base_color = constant_color(base->layer);
    if (base->has_image && base->texture.role != TextureRole::base_color) {
        material.slots.push_back(base->texture);
        material.slots.back().role = TextureRole::base_color;
    }
}

bool has_surface(const ScriptedMaterial& script) {
    return std::ranges::any_of(script.stages, [](const Stage& stage) { return stage.use != StageUse::plain; });
}

// The first stage that draws, or null if that is the lit surface.
const Stage* first_plain_pass(const ScriptedMaterial& script) {
    const auto first = std::ranges::find_if_not(script.stages, is_mask);
    return has_surface(script) || first == script.stages.end() ? nullptr : &*first;
}

// The stage whose alpha test cuts holes in the whole material, or null.
const Stage* find_cutter(const ScriptedMaterial& script) {
    const Stage* first = first_plain_pass(script);
    const auto cutter = std::ranges::find_if(script.stages, [&](const Stage& stage) {
        return stage.layer.alpha_test != AlphaTest::none &&
               (stage.use == StageUse::diffuse || is_mask(stage) || &stage == first);
    });
    return cutter == script.stages.end() ? nullptr : &*cutter;
}

void set_coverage(ScriptedMaterial& script) {
    Material& material = script.material;
    const Stage* first = first_plain_pass(script);
    const Stage* cutter = find_cutter(script);
    script.translucent |= first && !is_opaque(first->layer);
    material.alpha_mode = script.translucent ? AlphaMode::blend : cutter ? AlphaMode::mask : AlphaMode::opaque;
    // "More than 0" must still cut what is 0, where a cutoff keeps what equals it.
    if (cutter) {
        const float reference = constant_value(cutter->layer.alpha_reference, 0.5F).value_or(0.5F);
        material.alpha_cutoff = std::clamp(reference, 1 / 512.0F, 1.0F);
    }
    material.unlit = !has_surface(script) && std::ranges::none_of(script.stages, [](const Stage& stage) {
        return stage.layer.kind == LayerKind::lit;
    });
}

bool is_static(const Stage& stage) {
    const Layer& layer = stage.layer;
    return std::ranges::all_of(layer.color, is_constant) && is_constant(layer.condition) &&
           is_constant(layer.alpha_reference) && layer.uv_steps.empty() && layer.alpha_test != AlphaTest::less &&
           (layer.channel_mask & color_channels) == color_channels;
}

bool slots_suffice(const ScriptedMaterial& script, const Stage* base) {
    if (script.translucent && find_cutter(script)) return false;
    const bool lit = has_surface(script);
    int glows = 0;
    return std::ranges::all_of(script.stages, [&](const Stage& stage) {
        const Layer& layer = stage.layer;
        if (stage.use == StageUse::bump || stage.use == StageUse::specular) return true;
        if (!is_static(stage)) return false;
        if (is_mask(stage)) return true;
        if (&stage == base && stage.use == StageUse::diffuse) return true;
        if (&stage == base) {
            const bool by_alpha = blends_as(layer, BlendFactor::source_alpha, BlendFactor::one_minus_source_alpha);
            return !lit && (is_opaque(layer) || (by_alpha && !layer.writes_depth));
        }
        return lit && !script.translucent && stage.has_image && stage.texture.role == TextureRole::emissive &&
               layer.source == BlendFactor::one && layer.kind == LayerKind::unlit &&
               layer.alpha_test == AlphaTest::none && !layer.vertex_color && ++glows == 1;
    });
}

Layer surface_layer(const ScriptedMaterial& script, const Stage* base) {
    Layer layer = base && base->use == StageUse::diffuse ? base->layer : Layer();
    layer.kind = LayerKind::surface;
    for (TimeExpression& channel : layer.color) {
        if (is_constant(channel)) channel.clear();  // it is in the material's base colour
    }
    if (const Stage* cutter = find_cutter(script)) {
        layer.alpha_test = cutter->layer.alpha_test;
        layer.alpha_reference = cutter->layer.alpha_reference;
    }
    layer.source = script.translucent ? BlendFactor::source_alpha : BlendFactor::one;
    layer.destination = script.translucent ? BlendFactor::one_minus_source_alpha : BlendFactor::zero;
    layer.writes_depth = !script.translucent;
    return layer;
}

void add_layers(ScriptedMaterial& script, const Stage* base) {
    std::vector<Layer>& layers = script.material.layers;
    if (has_surface(script)) layers.push_back(surface_layer(script, base));
    for (const Stage& stage : script.stages) {
        const bool second_diffuse = stage.use == StageUse::diffuse && &stage != base;
        if ((stage.use != StageUse::plain && !second_diffuse) || is_mask(stage)) continue;
        Layer& layer = layers.emplace_back(stage.layer);
        if (stage.has_image) layer.texture = stage.texture;
        if (!second_diffuse) continue;
        // The game sums the light of all diffuse stages; those with a condition take turns.
        layer.kind = LayerKind::lit;
        layer.writes_depth = !is_constant(layer.condition);
        layer.destination = layer.writes_depth ? BlendFactor::zero : BlendFactor::one;
    }
}

}  // namespace

Material assemble_material(ScriptedMaterial script, GameFiles& game) {
    std::erase_if(script.stages, changes_nothing);
    if (std::ranges::all_of(script.stages, is_mask)) {
        Material empty{.name = script.material.name, .hidden = !script.faulty, .alpha_mode = AlphaMode::opaque};
        if (script.faulty) {
            game.diagnostics().warn(script.location, "bad-material",
                                    "no stage of '{}' could be read; using a magenta checker", empty.name);
            empty.slots.push_back({.image = missing_image(empty.name)});
        }
        return empty;
    }
    for (Stage& stage : script.stages) {
        fold_constant_uv_steps(stage);
        if (is_constant(stage.layer.condition)) stage.layer.condition.clear();
    }
    const Stage* base = find_base(script);
    for (const Stage& stage : script.stages) {
        const bool moves_with_base = base && !base->layer.uv_steps.empty();
        if ((stage.use == StageUse::bump || stage.use == StageUse::specular) && !is_static(stage) && !moves_with_base) {
            game.diagnostics().dropped(stage.location, "changes over time to bump and specular stages");
        }
    }
    fill_slots(script, base, game);
    set_coverage(script);
    if (slots_suffice(script, base)) {
        script.material.tables.clear();
    } else {
        add_layers(script, base);
    }
    return std::move(script.material);
}

}  // namespace kiln::idtech
