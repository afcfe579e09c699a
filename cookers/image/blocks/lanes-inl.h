// Arithmetic on several blocks at once, one in each lane. Like every -inl.h file, it compiles once per CPU target.
//
// All targets must give the same bytes. So no lane's result may depend on another lane (work may be skipped only
// where a mask would discard it), and only operations that IEEE 754 fixes are used.
#if defined(KILN_BLOCKS_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_BLOCKS_LANES_INL_H
#undef KILN_BLOCKS_LANES_INL_H
#else
#define KILN_BLOCKS_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>

#include "cookers/image/blocks/block_run.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::blocks::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;

constexpr std::size_t lane_count = hn::MaxLanes(FloatTag{});
static_assert(BlockRun::capacity % lane_count == 0);

// Above any block's squared error.
constexpr float no_fit = 1e30F;

HWY_INLINE Floats splat(float value) {
    return hn::Set(FloatTag{}, value);
}
HWY_INLINE Floats splat(int value) {
    return splat(static_cast<float>(value));
}
HWY_INLINE Ints ints(int value) {
    return hn::Set(IntTag{}, value);
}
HWY_INLINE Mask all_lanes() {
    return splat(0) < splat(1);
}
HWY_INLINE bool any(Mask mask) {
    return !hn::AllFalse(FloatTag{}, mask);
}
HWY_INLINE Floats select(Mask mask, Floats yes, Floats no) {
    return hn::IfThenElse(mask, yes, no);
}
HWY_INLINE Ints select(Mask mask, Ints yes, Ints no) {
    return hn::IfThenElse(hn::RebindMask(IntTag{}, mask), yes, no);
}
HWY_INLINE Floats clamp(Floats value, Floats low, Floats high) {
    return hn::Min(hn::Max(value, low), high);
}
HWY_INLINE Floats to_floats(Ints value) {
    return hn::ConvertTo(FloatTag{}, value);
}

// Adding this leaves a float no bits for a fraction. Highway's own Round differs between targets near one half.
constexpr float rounding_shift = 0x1.8p23F;

HWY_INLINE Floats nearest(Floats value) {
    return value + splat(rounding_shift) - splat(rounding_shift);
}
// To nearest, for values that are not negative.
HWY_INLINE Ints to_ints(Floats value) {
    return hn::BitCast(IntTag{}, value + splat(rounding_shift)) & ints(0x3fffff);
}

HWY_INLINE std::array<std::uint32_t, lane_count> lanes_of(Ints value) {
    const hn::RebindToUnsigned<IntTag> tag;
    std::array<std::uint32_t, lane_count> lanes{};
    hn::StoreU(hn::BitCast(tag, value), tag, lanes.data());
    return lanes;
}

// N numbers for each block, most often the channels of a color.
template <int N>
struct Tuple {
    Floats values[N];
    HWY_INLINE Floats& operator[](int i) { return values[i]; }
    HWY_INLINE const Floats& operator[](int i) const { return values[i]; }
};

// A loop that must unroll for its values to stay in registers.
#define KILN_UNROLLED_FOR _Pragma("GCC unroll 16") for

template <int N>
HWY_INLINE Tuple<N> filled(Floats value) {
    Tuple<N> result;
    KILN_UNROLLED_FOR(int i = 0; i < N; ++i) result[i] = value;
    return result;
}
template <int N>
HWY_INLINE Tuple<N> operator+(const Tuple<N>& a, const Tuple<N>& b) {
    Tuple<N> result;
    KILN_UNROLLED_FOR(int i = 0; i < N; ++i) result[i] = a[i] + b[i];
    return result;
}
template <int N>
HWY_INLINE Tuple<N> operator-(const Tuple<N>& a, const Tuple<N>& b) {
    Tuple<N> result;
    KILN_UNROLLED_FOR(int i = 0; i < N; ++i) result[i] = a[i] - b[i];
    return result;
}
template <int N>
HWY_INLINE Tuple<N> operator*(const Tuple<N>& a, Floats factor) {
    Tuple<N> result;
    KILN_UNROLLED_FOR(int i = 0; i < N; ++i) result[i] = a[i] * factor;
    return result;
}
template <int N>
HWY_INLINE Tuple<N> nearest(const Tuple<N>& a) {
    Tuple<N> result;
    KILN_UNROLLED_FOR(int i = 0; i < N; ++i) result[i] = nearest(a[i]);
    return result;
}
template <int N>
HWY_INLINE Tuple<N> select(Mask mask, const Tuple<N>& yes, const Tuple<N>& no) {
    Tuple<N> result;
    KILN_UNROLLED_FOR(int i = 0; i < N; ++i) result[i] = select(mask, yes[i], no[i]);
    return result;
}
template <int N>
HWY_INLINE Floats dot(const Tuple<N>& a, const Tuple<N>& b) {
    Floats sum = a[0] * b[0];
    KILN_UNROLLED_FOR(int i = 1; i < N; ++i) sum = sum + a[i] * b[i];
    return sum;
}

// One number for each texel of each block.
using PerTexel = std::array<Floats, 16>;
// C channels from 0 to 255 for each texel.
template <int C>
using Texels = std::array<Tuple<C>, 16>;
// RGBA as it lies in memory.
using PackedTexels = std::array<Ints, 16>;

HWY_INLINE PackedTexels load_blocks(const BlockRun& run, std::size_t first) {
    PackedTexels texels;
    for (std::size_t y = 0; y < 4; ++y) {
        hn::LoadInterleaved4(IntTag{}, &run.rows[y][4 * first], texels[4 * y], texels[4 * y + 1], texels[4 * y + 2],
                             texels[4 * y + 3]);
    }
    return texels;
}

template <int C>
HWY_INLINE Texels<C> unpack_channels(const PackedTexels& packed, int first_channel = 0) {
    Texels<C> texels;
    for (int i = 0; i < 16; ++i) {
        KILN_UNROLLED_FOR(int c = 0; c < C; ++c) {
            texels[i][c] = to_floats(hn::ShiftRightSame(packed[i], 8 * (first_channel + c)) & ints(255));
        }
    }
    return texels;
}

HWY_INLINE PerTexel every_texel() {
    PerTexel members;
    for (Floats& member : members) member = splat(1);
    return members;
}

// Packs whole numbers, the first lowest.
template <int Count, int Bits>
HWY_INLINE Ints pack_fields(const Floats* values) {
    Ints packed = to_ints(values[0]);
    KILN_UNROLLED_FOR(int i = 1; i < Count; ++i) packed = packed | hn::ShiftLeftSame(to_ints(values[i]), i * Bits);
    return packed;
}

}  // namespace kiln::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
