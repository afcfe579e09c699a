#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>

namespace kiln {
namespace aggregate_detail {

struct AnyField {
    template <class Field>
    operator Field() const;  // only ever named, to see how many initializers an aggregate takes
};

template <class Aggregate, class... Fields>
constexpr std::size_t field_count() {
    if constexpr (requires { Aggregate{Fields{}..., AnyField{}}; }) {
        return field_count<Aggregate, Fields..., AnyField>();
    } else {
        return sizeof...(Fields);
    }
}

}  // namespace aggregate_detail

// A tuple of references to every field of a plain struct, in order. The struct may have no base and no C array.
// A structured binding must name each field, so a wrong count cannot compile.
template <class Aggregate>
auto fields_of(Aggregate& aggregate) {
    constexpr std::size_t count = aggregate_detail::field_count<std::remove_const_t<Aggregate>>();
    static_assert(count >= 1 && count <= 24, "add a row below for this many fields");
    // clang-format off
#define KILN_FIELDS(number, ...) \
    if constexpr (count == (number)) { auto& [__VA_ARGS__] = aggregate; return std::tie(__VA_ARGS__); }
    KILN_FIELDS(1, a)
    KILN_FIELDS(2, a, b)
    KILN_FIELDS(3, a, b, c)
    KILN_FIELDS(4, a, b, c, d)
    KILN_FIELDS(5, a, b, c, d, e)
    KILN_FIELDS(6, a, b, c, d, e, f)
    KILN_FIELDS(7, a, b, c, d, e, f, g)
    KILN_FIELDS(8, a, b, c, d, e, f, g, h)
    KILN_FIELDS(9, a, b, c, d, e, f, g, h, i)
    KILN_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
    KILN_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
    KILN_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
    KILN_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    KILN_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    KILN_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    KILN_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    KILN_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    KILN_FIELDS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
    KILN_FIELDS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
    KILN_FIELDS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
    KILN_FIELDS(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
    KILN_FIELDS(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
    KILN_FIELDS(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
    KILN_FIELDS(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
#undef KILN_FIELDS
    // clang-format on
}

}  // namespace kiln
