#pragma once

#include "cookers/image/blocks/block_run.h"

// What BC7's search and its vector code say to each other.
namespace kiln::blocks {

// A mode, with any choice that changes its line formats. A method's variants are its partitions or rotations.
enum class Bc7Method : std::uint8_t {
    mode5,
    mode4,
    mode4_fine_color,  // color gets the 3-bit indices
    mode6,
    mode6_opaque,
    mode1,
    mode3,
    mode0,
    mode2,
    mode7,
};

inline constexpr std::size_t bc7_method_count = 10;
inline constexpr int most_bc7_variants = 8;

template <class Value>
struct PerMethod {
    std::array<Value, bc7_method_count> values;
    constexpr Value& operator[](Bc7Method method) { return values[static_cast<std::size_t>(method)]; }
    constexpr const Value& operator[](Bc7Method method) const { return values[static_cast<std::size_t>(method)]; }
};

inline constexpr PerMethod<int> bc7_mode_of = {{5, 4, 4, 6, 6, 1, 3, 0, 2, 7}};

// Methods whose guesses share their work. Each family is a range of Bc7Method.
struct Bc7Family {
    Bc7Method first;
    Bc7Method last;
};

inline constexpr std::array<Bc7Family, 4> bc7_families = {{
    {Bc7Method::mode5, Bc7Method::mode6_opaque},
    {Bc7Method::mode1, Bc7Method::mode3},
    {Bc7Method::mode0, Bc7Method::mode2},
    {Bc7Method::mode7, Bc7Method::mode7},
}};

// The most promising variants of each method, best first. A guess is the bits of a float, the squared error to expect
// before endpoints are rounded, with the variant in the lowest six. So guesses sort as integers.
using Bc7Guesses = PerMethod<std::array<PerBlock<std::int32_t>, most_bc7_variants>>;

inline constexpr std::int32_t guess_variant_mask = 63;

// The fields of a Bc7Block for each block of a run. The error leaves out alpha if the method stores none.
struct Bc7Fits {
    PerBlock<float> errors;
    std::array<PerBlock<std::int32_t>, 6> endpoints;
    std::array<PerBlock<std::int32_t>, 2> color_indices;
    std::array<PerBlock<std::int32_t>, 2> alpha_indices;
};

}  // namespace kiln::blocks
