#pragma once

#include <cmath>

#include "formats/material_terms.h"

namespace kiln {

// One definition, so that a constant folded at import has the value that the runtime would have given it.
inline double apply_binary(TimeOp op, double a, double b) {
    switch (op) {
        case TimeOp::add: return a + b;
        case TimeOp::subtract: return a - b;
        case TimeOp::multiply: return a * b;
        case TimeOp::divide: return b == 0 ? 0 : a / b;
        case TimeOp::modulo: return std::trunc(b) == 0 ? 0 : std::fmod(std::trunc(a), std::trunc(b));
        case TimeOp::less: return a < b;
        case TimeOp::less_or_equal: return a <= b;
        case TimeOp::greater: return a > b;
        case TimeOp::greater_or_equal: return a >= b;
        case TimeOp::equal: return a == b;
        case TimeOp::not_equal: return a != b;
        case TimeOp::logical_and: return a != 0 && b != 0;
        default: return a != 0 || b != 0;
    }
}

}  // namespace kiln
