#pragma once

#include <optional>

#include "formats/scene/material.h"

// Builds programs of the time. What does not depend on it is worked out here, so most stages end up constant.
namespace kiln::idtech {

TimeExpression constant_expression(double value);
TimeExpression seconds_expression();
// `a OP b`, for an operation of two values.
TimeExpression combine(TimeOp op, TimeExpression a, const TimeExpression& b);
// `table[position]`, where `table` is the material's table number `index`.
TimeExpression look_up_table(const LookupTable& table, std::size_t index, TimeExpression position);
// base + amplitude * shape(phase + time * frequency)
TimeExpression wave_expression(TimeOp shape, float base, float amplitude, float phase, float frequency);

// Empty if it varies. An empty program is `absent`.
std::optional<float> constant_value(const TimeExpression& expression, float absent);

}  // namespace kiln::idtech
