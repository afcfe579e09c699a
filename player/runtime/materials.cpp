#include "player/runtime/materials.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "formats/time_arithmetic.h"

namespace kiln::runtime {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

// From 0 up to 1, and 0 for what is not finite.
double phase_of(double x) {
    const double phase = x - std::floor(x);
    return phase < 1 ? phase : 0;
}

double look_up(const pack::MaterialTables& tables, const pack::TimeStep& step, double x) {
    const std::span<const float> values = slice(tables.table_values, step.table);
    const auto count = static_cast<double>(values.size());
    const double position = step.clamp ? std::min(std::max(0.0, x), 1.0) * (count - 1) : phase_of(x) * count;
    const std::size_t lower = std::min(static_cast<std::size_t>(position), values.size() - 1);
    if (step.snap) return values[lower];
    return std::lerp(values[lower], values[(lower + 1) % values.size()], position - static_cast<double>(lower));
}

double apply_unary(const pack::MaterialTables& tables, const pack::TimeStep& step, double x) {
    switch (step.op) {
        case TimeOp::sine: return std::sin(phase_of(x) * whole_turn);
        case TimeOp::triangle: return 1 - std::abs(4 * phase_of(x + 0.25) - 2);
        case TimeOp::square: return phase_of(x) < 0.5 ? 1 : -1;
        case TimeOp::sawtooth: return phase_of(x);
        default: return look_up(tables, step, x);
    }
}

UvTransform about_center(float ss, float st, float ts, float tt) {
    return {ss, st, (1 - ss - st) / 2, ts, tt, (1 - ts - tt) / 2};
}

UvTransform step_transform(UvOp op, float a, float b) {
    switch (op) {
        case UvOp::translate: return {1, 0, a, 0, 1, b};
        case UvOp::scale: return {a, 0, 0, 0, b, 0};
        case UvOp::center_scale: return about_center(a, 0, 0, b);
        case UvOp::shear: return about_center(1, a, b, 1);
        default: break;
    }
    const auto sine = static_cast<float>(std::sin(phase_of(a) * whole_turn));
    const auto cosine = static_cast<float>(std::cos(phase_of(a) * whole_turn));
    return about_center(cosine, -sine, sine, cosine);
}

}  // namespace

UvTransform followed_by(const UvTransform& first, const UvTransform& second) {
    UvTransform both{};
    for (std::size_t row = 0; row < 6; row += 3) {
        for (std::size_t column = 0; column < 3; ++column) {
            both[row + column] = second[row] * first[column] + second[row + 1] * first[3 + column];
        }
        both[row + 2] += second[row + 2];
    }
    return both;
}

std::uint32_t variant_material(const pack::MaterialTables& tables, const pack::Variant* variant,
                               std::uint32_t material) {
    return variant ? slice(tables.variant_materials, variant->materials)[material] : material;
}

AlphaMode alpha_mode(const pack::Material& material, const pack::TextureInfo* base_color,
                     const pack::TextureInfo* opacity) {
    AlphaMode mode = material.alpha_mode;
    for (const pack::TextureInfo* texture : {base_color, opacity}) {
        if (material.alpha_from_textures && texture) mode = std::max(mode, texture->alpha);
    }
    return mode;
}

float evaluate(const pack::MaterialTables& tables, pack::Range program, double seconds, float fallback) {
    if (program.count == 0) return fallback;
    std::array<double, pack::time_stack_size> stack{};
    std::size_t depth = 0;
    for (const pack::TimeStep& step : slice(tables.time_steps, program)) {
        if (stack_change(step.op) > 0) {
            stack[depth++] = step.op == TimeOp::time ? seconds : step.value;
        } else if (stack_change(step.op) < 0) {
            --depth;
            stack[depth - 1] = apply_binary(step.op, stack[depth - 1], stack[depth]);
        } else {
            stack[depth - 1] = apply_unary(tables, step, stack[depth - 1]);
        }
    }
    return std::abs(stack[0]) <= std::numeric_limits<float>::max() ? static_cast<float>(stack[0]) : 0;
}

LayerState evaluate_layer(const pack::MaterialTables& tables, const pack::Layer& layer, double seconds) {
    LayerState state;
    state.visible = evaluate(tables, layer.condition, seconds, 1) != 0;
    for (std::size_t i = 0; i < state.color.size(); ++i) {
        state.color[i] = std::clamp(evaluate(tables, layer.color[i], seconds, 1), 0.0F, 1.0F);
    }
    state.alpha_reference = evaluate(tables, layer.alpha_reference, seconds, 0.5F);
    for (const pack::UvStep& step : slice(tables.uv_steps, layer.uv_steps)) {
        const float a = evaluate(tables, step.a, seconds, 0);
        const float b = evaluate(tables, step.b, seconds, 0);
        state.uv_steps = followed_by(state.uv_steps, step_transform(step.op, a, b));
    }
    return state;
}

std::uint32_t texture_frame(const pack::TextureUse& use, std::uint32_t layers, double seconds) {
    const double frame = std::fmod(std::floor(seconds * use.frame_rate), layers);
    return std::isfinite(frame) ? static_cast<std::uint32_t>(frame < 0 ? frame + layers : frame) : 0;
}

}  // namespace kiln::runtime
