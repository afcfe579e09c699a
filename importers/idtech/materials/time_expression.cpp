#include "importers/idtech/materials/time_expression.h"

#include <algorithm>
#include <cmath>

#include "formats/time_arithmetic.h"

namespace kiln::idtech {
namespace {

double table_value(const LookupTable& table, double x) {
    const std::size_t count = table.values.size();
    const double position = table.clamp ? std::clamp(x, 0.0, 1.0) * static_cast<double>(count - 1)
                                        : (x - std::floor(x)) * static_cast<double>(count);
    const double fraction = table.snap ? 0 : position - std::floor(position);
    const auto lower = static_cast<std::size_t>(position);
    return table.values[lower % count] * (1 - fraction) + table.values[(lower + 1) % count] * fraction;
}

}  // namespace

TimeExpression constant_expression(double value) {
    // Keeps every product of two constants, and so every later sum, within a float.
    constexpr double largest = 1e15;
    return {{TimeOp::constant, static_cast<float>(std::clamp(value, -largest, largest))}};
}

TimeExpression seconds_expression() {
    return {{TimeOp::time}};
}

TimeExpression combine(TimeOp op, TimeExpression a, const TimeExpression& b) {
    const std::optional<float> left = constant_value(a, 0);
    const std::optional<float> right = constant_value(b, 0);
    if (left && right) return constant_expression(apply_binary(op, *left, *right));
    const bool zero_decides = op == TimeOp::multiply || op == TimeOp::logical_and;
    if (zero_decides && (left == 0.0F || right == 0.0F)) return constant_expression(0);
    if (op == TimeOp::add || op == TimeOp::multiply) {
        const float neutral = op == TimeOp::add ? 0 : 1;
        if (left == neutral) return b;
        if (right == neutral) return a;
    }
    a.insert(a.end(), b.begin(), b.end());
    a.push_back({op});
    return a;
}

TimeExpression look_up_table(const LookupTable& table, std::size_t index, TimeExpression position) {
    if (table.values.size() <= 1) return constant_expression(1);  // a quirk of the game
    if (const std::optional<float> x = constant_value(position, 0)) return constant_expression(table_value(table, *x));
    position.push_back({TimeOp::table, static_cast<float>(index)});
    return position;
}

TimeExpression wave_expression(TimeOp shape, float base, float amplitude, float phase, float frequency) {
    TimeExpression wave = combine(TimeOp::multiply, seconds_expression(), constant_expression(frequency));
    wave = combine(TimeOp::add, std::move(wave), constant_expression(phase));
    wave.push_back({shape});
    wave = combine(TimeOp::multiply, std::move(wave), constant_expression(amplitude));
    return combine(TimeOp::add, std::move(wave), constant_expression(base));
}

std::optional<float> constant_value(const TimeExpression& expression, float absent) {
    if (expression.empty()) return absent;
    if (expression.size() == 1 && expression[0].op == TimeOp::constant) return expression[0].value;
    return std::nullopt;
}

}  // namespace kiln::idtech
