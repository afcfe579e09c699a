// The spread of a set of colors: its main axis, and how well a line along that axis can fit it.
#if defined(KILN_BLOCKS_COVARIANCE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_BLOCKS_COVARIANCE_INL_H
#undef KILN_BLOCKS_COVARIANCE_INL_H
#else
#define KILN_BLOCKS_COVARIANCE_INL_H
#endif

#include "cookers/image/blocks/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::blocks::HWY_NAMESPACE {

// Sums over a set of colors: of each channel, then of the product of each pair of channels.
template <int C>
using Moments = Tuple<C + C*(C + 1) / 2>;

// Symmetric, and not divided by the number of colors.
template <int C>
using Covariance = std::array<Tuple<C>, C>;

template <int C>
HWY_INLINE Moments<C> moments_of(const Tuple<C>& color) {
    Moments<C> moments;
    int next = C;
    KILN_UNROLLED_FOR(int a = 0; a < C; ++a) {
        moments[a] = color[a];
        KILN_UNROLLED_FOR(int b = a; b < C; ++b) moments[next++] = color[a] * color[b];
    }
    return moments;
}

template <int C>
HWY_INLINE Moments<C> moments_of(const Texels<C>& texels, const PerTexel& members) {
    Moments<C> sums = moments_of(texels[0] * members[0]);
    for (int i = 1; i < 16; ++i) sums = sums + moments_of(texels[i] * members[i]);
    return sums;
}

template <int C>
HWY_INLINE Covariance<C> covariance_of(const Moments<C>& moments, Floats inverse_count) {
    Covariance<C> covariance;
    int next = C;
    KILN_UNROLLED_FOR(int a = 0; a < C; ++a) {
        const Floats mean = moments[a] * inverse_count;
        KILN_UNROLLED_FOR(int b = a; b < C; ++b) {
            covariance[a][b] = covariance[b][a] = moments[next++] - mean * moments[b];
        }
    }
    return covariance;
}

template <int C>
HWY_INLINE Floats trace_of(const Covariance<C>& covariance) {
    Floats trace = covariance[0][0];
    KILN_UNROLLED_FOR(int c = 1; c < C; ++c) trace = trace + covariance[c][c];
    return trace;
}

// By power iteration from the channel that varies most. Of unit length, or shorter for a set of one color.
template <int C>
HWY_INLINE Tuple<C> main_axis(Covariance<C> covariance) {
    const Floats scale = splat(1) / hn::Max(trace_of<C>(covariance), splat(0.25F));
    KILN_UNROLLED_FOR(int c = 0; c < C; ++c) covariance[c] = covariance[c] * scale;
    Tuple<C> axis = covariance[0];
    Floats widest = covariance[0][0];
    KILN_UNROLLED_FOR(int c = 1; c < C; ++c) {
        axis = select(covariance[c][c] > widest, covariance[c], axis);
        widest = hn::Max(widest, covariance[c][c]);
    }
    for (int round = 0; round < 3; ++round) {
        const Tuple<C> previous = axis;
        KILN_UNROLLED_FOR(int c = 0; c < C; ++c) axis[c] = dot(covariance[c], previous);
    }
    return axis * (splat(1) / hn::Sqrt(hn::Max(dot(axis, axis), splat(1e-12F))));
}

// Summed squared distances from the mean, split at the main axis.
struct Spread {
    Floats along;
    Floats across;
};

// From the trace and the Frobenius norm, with no iteration. Exact when the colors lie in a plane, and close otherwise.
template <int C>
HWY_INLINE Spread spread_of(const Covariance<C>& covariance) {
    const Floats trace = trace_of<C>(covariance);
    Floats diagonal = covariance[0][0] * covariance[0][0];
    Floats off_diagonal = splat(0);
    KILN_UNROLLED_FOR(int a = 1; a < C; ++a) {
        diagonal = diagonal + covariance[a][a] * covariance[a][a];
        KILN_UNROLLED_FOR(int b = 0; b < a; ++b) off_diagonal = off_diagonal + covariance[a][b] * covariance[a][b];
    }
    const Floats gap = hn::Sqrt(hn::Max(diagonal * splat(2) + off_diagonal * splat(4) - trace * trace, splat(0)));
    return {(trace + gap) * splat(0.5F), (trace - gap) * splat(0.5F)};
}

// The squared error to expect from a line with indices of 2 to 4 bits, before its endpoints are rounded.
HWY_INLINE Floats expected_error(const Spread& spread, int index_bits) {
    return spread.across + spread.along * splat(index_bits == 2 ? 0.05F : index_bits == 3 ? 0.011F : 0.003F);
}

}  // namespace kiln::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
