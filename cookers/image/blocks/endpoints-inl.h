// The best endpoints that a format can store, once each texel has its place on the line.
#if defined(KILN_BLOCKS_ENDPOINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_BLOCKS_ENDPOINTS_INL_H
#undef KILN_BLOCKS_ENDPOINTS_INL_H
#else
#define KILN_BLOCKS_ENDPOINTS_INL_H
#endif

#include "cookers/image/blocks/palette-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::blocks::HWY_NAMESPACE {

// The 8-bit values that one channel of an endpoint can decode to.
class EndpointGrid {
public:
    // `parity` is the fixed low bit, in a format that has one.
    HWY_INLINE EndpointGrid(const LineFormat& format, int channel, Floats parity) {
        const EndpointScale& scale = format.scales[channel];
        to_code_ = splat(scale.to_code);
        code_offset_ = parity * splat(0.5F);
        last_code_ = splat(scale.last_code);
        to_value_ = splat(scale.to_value);
        // Just under a half makes nearest() round down, as dropping the repeated bits does.
        value_offset_ = code_offset_ * to_value_ - splat(0.498F);
    }

    HWY_INLINE Floats snap(Floats value) const {
        const Floats code = nearest(clamp(value * to_code_ - code_offset_, splat(0), last_code_));
        return nearest(code * to_value_ + value_offset_);
    }

private:
    Floats to_code_;
    Floats code_offset_;
    Floats last_code_;
    Floats to_value_;
    Floats value_offset_;
};

// Moving the endpoints of a channel by f and t from `ideal` adds ff f² + 2 ft f t + tt t² to the squared error.
template <int C>
struct ErrorBowl {
    Line<C> ideal;
    Floats ff;
    Floats ft;
    Floats tt;
};

template <int C>
HWY_INLINE ErrorBowl<C> solve_least_squares(const Line<C>& line, const Residuals<C>& sums, Floats count) {
    // A slight pull towards the old endpoints keeps the system solvable when all texels share an index.
    const Floats pull = splat(0.01F);
    const Floats ft = sums.shares - sums.squared_shares;
    const Floats ff = count - sums.shares - ft + pull;
    const Floats tt = sums.squared_shares + pull;
    const Floats inverse = splat(1) / (ff * tt - ft * ft);
    const Tuple<C> on_from = (sums.sum - sums.sum_by_share) * inverse;
    const Tuple<C> on_to = sums.sum_by_share * inverse;
    return {{line.from + (on_from * tt - on_to * ft), line.to + (on_to * ff - on_from * ft)}, ff, ft, tt};
}

template <int C>
struct FittedLine {
    Line<C> line;
    Floats error;
};

template <int C>
HWY_INLINE void keep_better(FittedLine<C>& best, const Line<C>& line, Floats error) {
    best.line = select(error < best.error, line, best.line);
    best.error = hn::Min(error, best.error);
}

template <int C>
HWY_INLINE FittedLine<1> in_bowl(const ErrorBowl<C>& bowl, int channel, Floats from, Floats to) {
    const Floats f = from - bowl.ideal.from[channel];
    const Floats t = to - bowl.ideal.to[channel];
    return {{{from}, {to}}, f * (bowl.ff * f + (bowl.ft + bowl.ft) * t) + bowl.tt * t * t};
}

// Rounds one endpoint, then lets the other make up for it. The error is what that adds to the bowl's bottom.
template <int C>
HWY_INLINE FittedLine<C> snap_with_parity(const ErrorBowl<C>& bowl, const LineFormat& format, Floats from_parity,
                                          Floats to_parity, bool both_orders) {
    const Floats to_follows = bowl.ft / bowl.tt;
    const Floats from_follows = bowl.ft / bowl.ff;
    FittedLine<C> result = {bowl.ideal, splat(0)};
    KILN_UNROLLED_FOR(int c = 0; c < C; ++c) {
        const EndpointGrid from_grid(format, c, from_parity);
        const EndpointGrid to_grid(format, c, to_parity);
        const Floats ideal_from = bowl.ideal.from[c];
        const Floats ideal_to = bowl.ideal.to[c];
        const Floats from = from_grid.snap(ideal_from);
        FittedLine<1> best = in_bowl(bowl, c, from, to_grid.snap(ideal_to - (from - ideal_from) * to_follows));
        if (both_orders) {
            const Floats to = to_grid.snap(ideal_to);
            const FittedLine<1> other =
                in_bowl(bowl, c, from_grid.snap(ideal_from - (to - ideal_to) * from_follows), to);
            keep_better(best, other.line, other.error);
        }
        result.line.from[c] = best.line.from[0];
        result.line.to[c] = best.line.to[0];
        result.error = result.error + best.error;
    }
    return result;
}

template <int C>
HWY_NOINLINE Line<C> refit_endpoints(const Line<C>& line, const Residuals<C>& sums, Floats count,
                                     const LineFormat& format, bool both_orders) {
    const ErrorBowl<C> bowl = solve_least_squares(line, sums, count);
    FittedLine<C> best = {line, splat(no_fit)};
    for (int pair = 0; pair < 4; ++pair) {
        if (((format.parity_pairs >> pair) & 1) == 0) continue;
        const FittedLine<C> snapped = snap_with_parity(bowl, format, splat(pair & 1), splat(pair >> 1), both_orders);
        keep_better(best, snapped.line, snapped.error);
    }
    return best.line;
}

// The stored value `codes` above that of one channel of an endpoint, with the same parity.
HWY_INLINE Floats neighbor_on_grid(Floats value, int codes, const LineFormat& format, int channel) {
    const EndpointScale& scale = format.scales[channel];
    const Ints parity = hn::ShiftRightSame(to_ints(value), 8 - scale.bits) & ints(format.has_parity() ? 1 : 0);
    return EndpointGrid(format, channel, to_floats(parity)).snap(value + splat(codes) * splat(scale.to_value));
}

}  // namespace kiln::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
