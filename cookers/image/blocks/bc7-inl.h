// BC7: fits each mode that the plan names and that could still win, and keeps the one with the least error.
#if defined(KILN_BLOCKS_BC7_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_BLOCKS_BC7_INL_H
#undef KILN_BLOCKS_BC7_INL_H
#else
#define KILN_BLOCKS_BC7_INL_H
#endif

#include "cookers/image/blocks/bc7_partitions-inl.h"
#include "cookers/image/blocks/line_fit-inl.h"
#include "cookers/image/blocks/pack_bc7.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::blocks::HWY_NAMESPACE {

// A Bc7Block in each lane.
struct Bc7Choice {
    Floats error;
    Ints mode;
    Ints variant;
    std::array<Ints, 6> endpoints;
    std::array<Ints, 2> color_indices;
    std::array<Ints, 2> alpha_indices;
};

HWY_INLINE void set_indices(Mask lanes, const PerTexel& steps, std::array<Ints, 2>& indices) {
    indices[0] = select(lanes, pack_fields(&steps[0], 8, 4), indices[0]);
    indices[1] = select(lanes, pack_fields(&steps[8], 8, 4), indices[1]);
}

HWY_INLINE void set_mode(Mask lanes, int mode, Ints variant, Floats error, Bc7Choice& best) {
    best.error = select(lanes, error, best.error);
    best.mode = select(lanes, ints(mode), best.mode);
    best.variant = select(lanes, variant, best.variant);
}

template <int C>
HWY_INLINE Ints pack_endpoint(const Tuple<C>& color) {
    return pack_fields(color.values, C, 8) | hn::ShiftLeft<24>(ints(C == 3 ? 255 : 0));
}

// What the modes that give each subset one line have in common.
template <int C>
struct SubsetSearch {
    const Texels<C>& texels;
    const SearchPlan& plan;
    Mask lanes;        // those that may use these modes
    Floats surcharge;  // the error in alpha, for modes that store none
    Mask invisible;    // alpha is 0 throughout, and has to stay so
};

template <int C>
HWY_INLINE Ints best_partition(const Texels<C>& texels, int subsets, const LineFormat& format, const Shortlist& list) {
    Ints best = list.partition(0);
    Floats least = splat(no_fit);
    for (int rank = 0; list.length() > 1 && rank < list.length(); ++rank) {
        Floats error = splat(0);
        for (int subset = 0; subset < subsets; ++subset) {
            const PerTexel members = subset_members(subsets, subset, list.partition(rank));
            error = error + fit_line<C>({texels, members}, format, trial_effort).error;
        }
        best = select(error < least, list.partition(rank), best);
        least = hn::Min(error, least);
    }
    return best;
}

template <int C>
HWY_NOINLINE void try_subsets(const SubsetSearch<C>& search, Mask lanes, int mode, const LineFormat& format,
                              Ints partition, Bc7Choice& best) {
    const int subsets = bc7::modes[mode].subsets;
    std::array<PerTexel, 3> members;
    std::array<Line<C>, 3> lines;
    Floats error = search.surcharge;
    for (int subset = 0; subset < subsets; ++subset) {
        members[subset] = subset_members(subsets, subset, partition);
        const FittedLine<C> fit = fit_line<C>({search.texels, members[subset]}, format, search.plan.bc7);
        lines[subset] = fit.line;
        error = error + fit.error;
        lanes = hn::And(lanes, error < best.error);
        if constexpr (C == 4) {
            lanes = hn::AndNot(hn::And(search.invisible, fit.line.from[3] + fit.line.to[3] > splat(0)), lanes);
        }
        if (!any(lanes)) return;
    }

    set_mode(lanes, mode, partition, error, best);
    PerTexel steps = every_texel();
    for (int subset = 0; subset < subsets; ++subset) {
        const PerTexel own = nearest_steps<C>(search.texels, lines[subset], splat(format.steps), format.blend);
        for (int i = 0; i < 16; ++i) steps[i] = select(members[subset][i] > splat(0), own[i], steps[i]);
        best.endpoints[2 * subset] = select(lanes, pack_endpoint(lines[subset].from), best.endpoints[2 * subset]);
        best.endpoints[2 * subset + 1] = select(lanes, pack_endpoint(lines[subset].to), best.endpoints[2 * subset + 1]);
    }
    set_indices(lanes, steps, best.color_indices);
}

template <int C>
void try_partitions(const SubsetSearch<C>& search, int mode, const Shortlist& list, Bc7Choice& best) {
    // The expected error is no strict bound, so leave it some slack.
    const Mask lanes = hn::And(search.lanes, search.surcharge + list.least_error() * splat(0.8F) < best.error);
    if (list.length() == 0 || !any(lanes)) return;
    const LineFormat& format = line_formats().bc7_colors[mode];
    try_subsets(search, lanes, mode, format, best_partition<C>(search.texels, bc7::modes[mode].subsets, format, list),
                best);
}

template <int C>
HWY_INLINE bool can_improve(const SubsetSearch<C>& search, const Bc7Choice& best) {
    return any(hn::And(search.lanes, search.surcharge < best.error));
}

// Modes 0 to 3, and mode 6 with its alpha held at 255.
inline void try_opaque_modes(const SubsetSearch<3>& search, Bc7Choice& best) {
    if (!can_improve(search, best)) return;
    try_subsets(search, search.lanes, 6, line_formats().bc7_mode6_opaque, ints(0), best);
    for (const int fine_mode : {1, 0}) {
        const int coarse_mode = fine_mode + 2;
        Shortlist fine(search.plan.bc7_trials[fine_mode]);
        Shortlist coarse(search.plan.bc7_trials[coarse_mode]);
        if (fine.length() + coarse.length() == 0 || !can_improve(search, best)) continue;
        const bc7::Mode& mode = bc7::modes[fine_mode];
        rank_partitions<3>(search.texels, mode.subsets, search.plan.bc7_partitions, 1 << mode.partition_bits, fine,
                           coarse);
        try_partitions(search, fine_mode, fine, best);
        try_partitions(search, coarse_mode, coarse, best);
    }
}

// Modes 6 and 7, where alpha is a fourth channel on the same line.
inline void try_translucent_modes(const SubsetSearch<4>& search, Bc7Choice& best) {
    if (!can_improve(search, best)) return;
    try_subsets(search, search.lanes, 6, line_formats().bc7_colors[6], ints(0), best);
    Shortlist unused(0);
    Shortlist coarse(search.plan.bc7_trials[7]);
    if (coarse.length() == 0 || !can_improve(search, best)) return;
    rank_partitions<4>(search.texels, 2, search.plan.bc7_partitions, 0, unused, coarse);
    try_partitions(search, 7, coarse, best);
}

// Modes 4 and 5 give one channel a line of its own: alpha, or for rotation 1 to 3 the color that trades places with it.
struct RotatedTexels {
    Ints rotation;
    Texels<3> colors;
    Texels<1> single;
};

HWY_INLINE RotatedTexels rotate_channels(const Texels<4>& texels, Ints rotation) {
    RotatedTexels rotated;
    rotated.rotation = rotation;
    for (int i = 0; i < 16; ++i) {
        Floats single = texels[i][3];
        KILN_UNROLLED_FOR(int c = 0; c < 3; ++c) {
            const Mask traded = hn::RebindMask(FloatTag{}, rotation == ints(c + 1));
            rotated.colors[i][c] = select(traded, texels[i][3], texels[i][c]);
            single = select(traded, texels[i][c], single);
        }
        rotated.single[i][0] = single;
    }
    return rotated;
}

HWY_INLINE Shortlist rank_rotations(const Texels<4>& texels, int length) {
    const Covariance<4> all = covariance_of<4>(moments_of<4>(texels, every_texel()), splat(1.0F / 16));
    Shortlist list(length);
    for (int rotation = 0; rotation < 4; ++rotation) {
        const int single = (rotation + 3) % 4;
        Covariance<3> others;
        for (int a = 0; a < 3; ++a) {
            for (int b = 0; b < 3; ++b) others[a][b] = all[a == single ? 3 : a][b == single ? 3 : b];
        }
        const Spread spread = spread_of<3>(others);
        list.offer(rotation, expected_error({spread.along + all[single][single], spread.across}, 2));
    }
    return list;
}

inline HWY_NOINLINE void try_two_lines(const RotatedTexels& texels, int mode, int variant_bits,
                                       const LineFormat& color_format, const LineFormat& single_format,
                                       const LineEffort& effort, Bc7Choice& best) {
    const PerTexel members = every_texel();
    const FittedLine<3> colors = fit_line<3>({texels.colors, members}, color_format, effort);
    if (!any(colors.error < best.error)) return;
    const FittedLine<1> single = fit_line<1>({texels.single, members}, single_format, effort);
    const Floats error = colors.error + single.error;
    const Mask lanes = error < best.error;
    if (!any(lanes)) return;

    set_mode(lanes, mode, texels.rotation | ints(variant_bits), error, best);
    const Ints from = pack_fields(colors.line.from.values, 3, 8) | hn::ShiftLeft<24>(to_ints(single.line.from[0]));
    const Ints to = pack_fields(colors.line.to.values, 3, 8) | hn::ShiftLeft<24>(to_ints(single.line.to[0]));
    best.endpoints[0] = select(lanes, from, best.endpoints[0]);
    best.endpoints[1] = select(lanes, to, best.endpoints[1]);
    set_indices(lanes, nearest_steps<3>(texels.colors, colors.line, splat(color_format.steps), color_format.blend),
                best.color_indices);
    set_indices(lanes, nearest_steps<1>(texels.single, single.line, splat(single_format.steps), single_format.blend),
                best.alpha_indices);
}

// Mode 5 holds any block, and any flat one exactly, so every plan starts with it.
inline void try_rotations(const Texels<4>& texels, const SearchPlan& plan, Bc7Choice& best) {
    const LineFormats& formats = line_formats();
    const Shortlist list = rank_rotations(texels, plan.bc7_trials[5]);
    for (int rank = 0; rank < list.length() && any(best.error > splat(0)); ++rank) {
        const RotatedTexels rotated = rotate_channels(texels, list.partition(rank));
        const LineEffort& effort = rank == 0 ? plan.bc7 : trial_effort;
        try_two_lines(rotated, 5, 0, formats.bc7_colors[5], formats.bc7_mode5_alpha, effort, best);
        if (rank >= plan.bc7_trials[4] || !any(best.error > splat(0))) continue;
        try_two_lines(rotated, 4, 0, formats.bc7_colors[4], formats.bc7_mode4_fine_alpha, effort, best);
        try_two_lines(rotated, 4, fine_color_variant, formats.bc7_mode4_fine_colors, formats.bc7_mode4_coarse_alpha,
                      effort, best);
    }
}

HWY_INLINE void store_bc7_blocks(const Bc7Choice& choice, std::uint8_t* blocks) {
    const auto modes = lanes_of(choice.mode);
    const auto variants = lanes_of(choice.variant);
    std::array<std::array<std::uint32_t, lane_count>, 6> endpoints{};
    for (std::size_t i = 0; i < 6; ++i) endpoints[i] = lanes_of(choice.endpoints[i]);
    const std::array colors = {lanes_of(choice.color_indices[0]), lanes_of(choice.color_indices[1])};
    const std::array alphas = {lanes_of(choice.alpha_indices[0]), lanes_of(choice.alpha_indices[1])};
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        Bc7Block block = {.mode = modes[lane],
                          .variant = variants[lane],
                          .color_indices = colors[0][lane] | std::uint64_t{colors[1][lane]} << 32,
                          .alpha_indices = alphas[0][lane] | std::uint64_t{alphas[1][lane]} << 32};
        for (std::size_t i = 0; i < 6; ++i) block.endpoints[i] = endpoints[i][lane];
        pack_bc7_block(block, blocks + 16 * lane);
    }
}

inline void encode_bc7_blocks(const PackedTexels& packed, const SearchPlan& plan, std::uint8_t* blocks) {
    const Texels<4> rgba = unpack_channels<4>(packed);
    const Texels<3> rgb = unpack_channels<3>(packed);
    Floats error_if_opaque = splat(0);
    for (const Tuple<4>& texel : rgba)
        error_if_opaque = error_if_opaque + (splat(255) - texel[3]) * (splat(255) - texel[3]);
    const Mask invisible = error_if_opaque == splat(16 * 255 * 255);

    const Ints zero = ints(0);
    Bc7Choice best = {splat(no_fit), zero, zero, {zero, zero, zero, zero, zero, zero}, {zero, zero}, {zero, zero}};
    try_rotations(rgba, plan, best);
    try_translucent_modes({rgba, plan, error_if_opaque > splat(0), splat(0), invisible}, best);
    try_opaque_modes({rgb, plan, hn::Not(invisible), error_if_opaque, invisible}, best);
    store_bc7_blocks(best, blocks);
}

}  // namespace kiln::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
