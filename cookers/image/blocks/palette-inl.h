// The colors between two endpoints, exactly as a decoder makes them, and their distance from a block's texels.
#if defined(KILN_BLOCKS_PALETTE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_BLOCKS_PALETTE_INL_H
#undef KILN_BLOCKS_PALETTE_INL_H
#else
#define KILN_BLOCKS_PALETTE_INL_H
#endif

#include "cookers/image/blocks/lanes-inl.h"
#include "cookers/image/blocks/line_format.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::blocks::HWY_NAMESPACE {

// The texels that one line has to cover.
template <int C>
struct Subset {
    const Texels<C>& texels;
    const PerTexel& members;  // 1 for a texel that belongs, else 0
};

template <int C>
struct Line {
    Tuple<C> from;
    Tuple<C> to;
};

template <int C>
HWY_INLINE Line<C> select(Mask mask, const Line<C>& yes, const Line<C>& no) {
    return {select(mask, yes.from, no.from), select(mask, yes.to, no.to)};
}

// Added before rounding to nearest, it turns that into the format's own rounding.
HWY_INLINE Floats rounding_bias(Blend blend) {
    return splat(blend == Blend::sixty_fourths ? 1.0F / 256 : -0.4F);
}

// For each texel, the number of steps from `line.from` to the palette entry that is nearest along the line.
template <int C>
HWY_INLINE PerTexel nearest_steps(const Texels<C>& texels, const Line<C>& line, Floats steps, Blend blend) {
    const Tuple<C> span = line.to - line.from;
    const Tuple<C> axis = span * (steps / hn::Max(dot(span, span), splat(0.01F)));
    const Floats origin = dot(line.from + filled<C>(rounding_bias(blend)), axis);
    PerTexel result;
    for (int i = 0; i < 16; ++i) result[i] = nearest(clamp(dot(texels[i], axis) - origin, splat(0), steps));
    return result;
}

// For each texel, the share that `line.to` has in its palette entry.
template <int C>
HWY_INLINE PerTexel nearest_shares(const Texels<C>& texels, const Line<C>& line, const LineFormat& format) {
    PerTexel shares = nearest_steps<C>(texels, line, splat(format.steps), format.blend);
    const Floats step = splat(1) / splat(format.steps);
    if (format.blend == Blend::sixty_fourths) {
        for (Floats& share : shares) share = nearest(share * (step * splat(64))) * splat(1.0F / 64);
    } else {
        for (Floats& share : shares) share = share * step;
    }
    return shares;
}

// A line's squared error, and the sums that least squares needs to move its endpoints.
template <int C>
struct Residuals {
    Floats error;
    Floats shares;
    Floats squared_shares;
    Tuple<C> sum;
    Tuple<C> sum_by_share;
};

template <int C>
HWY_NOINLINE Residuals<C> measure_residuals(const Subset<C>& subset, const Line<C>& line, const LineFormat& format) {
    const PerTexel shares = nearest_shares<C>(subset.texels, line, format);
    const Tuple<C> base = line.from + filled<C>(rounding_bias(format.blend));
    const Tuple<C> span = line.to - line.from;
    Residuals<C> sums = {splat(0), splat(0), splat(0), filled<C>(splat(0)), filled<C>(splat(0))};
    for (int i = 0; i < 16; ++i) {
        const Floats share = shares[i] * subset.members[i];
        const Tuple<C> residual = (subset.texels[i] - nearest(base + span * share)) * subset.members[i];
        sums.error = sums.error + dot(residual, residual);
        sums.shares = sums.shares + share;
        sums.squared_shares = sums.squared_shares + share * share;
        sums.sum = sums.sum + residual;
        sums.sum_by_share = sums.sum_by_share + residual * share;
    }
    return sums;
}

template <int C>
HWY_NOINLINE Floats measure_error(const Subset<C>& subset, const Line<C>& line, const LineFormat& format) {
    const PerTexel shares = nearest_shares<C>(subset.texels, line, format);
    const Tuple<C> base = line.from + filled<C>(rounding_bias(format.blend));
    const Tuple<C> span = line.to - line.from;
    Floats error = splat(0);
    for (int i = 0; i < 16; ++i) {
        const Tuple<C> residual = subset.texels[i] - nearest(base + span * shares[i]);
        error = error + dot(residual, residual) * subset.members[i];
    }
    return error;
}

}  // namespace kiln::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
