// The search behind every BC encoder: two endpoints whose palette lies closest to a set of texels.
#if defined(KILN_BLOCKS_LINE_FIT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_BLOCKS_LINE_FIT_INL_H
#undef KILN_BLOCKS_LINE_FIT_INL_H
#else
#define KILN_BLOCKS_LINE_FIT_INL_H
#endif

#include "cookers/image/blocks/covariance-inl.h"
#include "cookers/image/blocks/endpoints-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::blocks::HWY_NAMESPACE {

// The stretch of the main axis that the texels cover.
template <int C>
HWY_INLINE Line<C> covering_line(const Subset<C>& subset, Floats count, Tuple<C>& mean) {
    const Moments<C> moments = moments_of<C>(subset.texels, subset.members);
    const Floats divisor = hn::Max(count, splat(1));
    KILN_UNROLLED_FOR(int c = 0; c < C; ++c) mean[c] = moments[c] / divisor;
    Tuple<C> axis = filled<C>(splat(1));
    if constexpr (C > 1) axis = main_axis<C>(covariance_of<C>(moments, splat(1) / divisor));

    const Floats center = dot(mean, axis);
    Floats low = splat(0);
    Floats high = splat(0);
    for (int i = 0; i < 16; ++i) {
        const Floats distance = (dot(subset.texels[i], axis) - center) * subset.members[i];
        low = hn::Min(low, distance);
        high = hn::Max(high, distance);
    }
    return {mean + axis * low, mean + axis * high};
}

// A palette of sixteen hits every level of a short line, as long as rounding its endpoints leaves none
// outside. So such a line starts one level longer at each end.
template <int C>
HWY_INLINE Line<C> with_margin_if_short(const Line<C>& line, int steps) {
    const Tuple<C> span = line.to - line.from;
    Floats levels = splat(1);
    KILN_UNROLLED_FOR(int c = 0; c < C; ++c) levels = hn::Max(levels, hn::Abs(span[c]));
    const Tuple<C> margin = span * hn::IfThenElseZero(levels < splat(steps == 15 ? 13 : 0), splat(1) / levels);
    return {line.from - margin, line.to + margin};
}

template <int C>
HWY_INLINE Tuple<C> nearest_bytes(const Tuple<C>& color) {
    Tuple<C> bytes;
    KILN_UNROLLED_FOR(int c = 0; c < C; ++c) bytes[c] = nearest(clamp(color[c], splat(0), splat(255)));
    return bytes;
}

// Endpoints whose first blend hits `color` more closely than a stored endpoint can.
template <int C>
HWY_INLINE Line<C> solid_line(const Tuple<C>& color, const LineFormat& format) {
    Line<C> line;
    KILN_UNROLLED_FOR(int c = 0; c < C; ++c) {
        const Ints pair = hn::GatherIndex(IntTag{}, format.solid_pairs[c]->data(), to_ints(color[c]));
        line.from[c] = to_floats(pair & ints(255));
        line.to[c] = to_floats(hn::ShiftRight<8>(pair));
    }
    return line;
}

// Tries the neighbors of each channel's endpoints. It finds what least squares cannot see: texels that change their
// index, and the rounding of the palette.
template <int C>
void nudge_endpoints(const Subset<C>& subset, const LineFormat& format, FittedLine<C>& best) {
    for (int c = 0; c < C; ++c) {
        const Floats from = best.line.from[c];
        const Floats to = best.line.to[c];
        // Alpha that is wholly opaque or wholly transparent has to stay so.
        const Mask pinned = hn::Or(from + to == splat(0), from + to == splat(510));
        Line<C> line = best.line;
        for (int move = 0; move < 9; ++move) {
            if (move == 4) continue;
            line.from[c] = neighbor_on_grid(from, move % 3 - 1, format, c);
            line.to[c] = neighbor_on_grid(to, move / 3 - 1, format, c);
            keep_better(best, line, select(pinned, splat(no_fit), measure_error(subset, line, format)));
        }
    }
}

// From each of several starts, alternates between choosing indices and solving for endpoints (Lloyd's algorithm).
template <int C>
HWY_NOINLINE FittedLine<C> fit_line(const Subset<C>& subset, const LineFormat& format, const LineEffort& effort) {
    Floats count = splat(0);
    for (const Floats& member : subset.members) count = count + member;
    Tuple<C> mean;
    const Line<C> covering = with_margin_if_short(covering_line(subset, count, mean), format.steps);
    const Tuple<C> step = (covering.to - covering.from) * (splat(1) / splat(format.steps));

    FittedLine<C> best = {covering, splat(no_fit)};
    Floats handicap = splat(0);
    if (format.solid_pairs[0] != nullptr) {
        best.line = solid_line(mean, format);
        best.error = measure_error(subset, best.line, format);
        // The table is final for a flat block.
        handicap = hn::IfThenElseZero(dot(step, step) == splat(0), splat(no_fit));
    }
    // Where any byte can be stored, a start is itself a candidate.
    const bool whole_bytes = C == 1 && format.scales[0].bits == 8;
    for (int start = 0; start < effort.starts && any(best.error > handicap); ++start) {
        Line<C> line = {covering.from + step * splat(start_insets[start].from),
                        covering.to - step * splat(start_insets[start].to)};
        if (whole_bytes) line = {nearest_bytes(line.from), nearest_bytes(line.to)};
        for (int round = 0; round < effort.rounds; ++round) {
            const Residuals<C> residuals = measure_residuals(subset, line, format);
            if (round > 0 || whole_bytes) keep_better(best, line, residuals.error + handicap);
            line = refit_endpoints(line, residuals, count, format, effort.both_orders);
        }
        keep_better(best, line, measure_error(subset, line, format) + handicap);
    }
    for (int pass = 0; pass < effort.nudges; ++pass) {
        const Floats before = best.error;
        nudge_endpoints(subset, format, best);
        // A lane that has stopped improving would try the same moves again.
        if (!any(best.error < before)) break;
    }
    return best;
}

}  // namespace kiln::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
