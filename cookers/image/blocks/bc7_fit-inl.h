// Finds the endpoints and indices of one BC7 method, with a partition or rotation chosen for each block.
#if defined(KILN_BLOCKS_BC7_FIT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_BLOCKS_BC7_FIT_INL_H
#undef KILN_BLOCKS_BC7_FIT_INL_H
#else
#define KILN_BLOCKS_BC7_FIT_INL_H
#endif

#include "cookers/image/blocks/bc7_methods.h"
#include "cookers/image/blocks/bc7_subsets.h"
#include "cookers/image/blocks/line_fit-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::blocks::HWY_NAMESPACE {

// The lanes' share of a Bc7Fits.
struct FitOutput {
    Bc7Fits& fits;
    std::size_t first;

    HWY_INLINE void set_error(Floats error) const { hn::StoreU(error, FloatTag{}, &fits.errors[first]); }
    HWY_INLINE void set_endpoint(int i, Ints rgba) const { hn::StoreU(rgba, IntTag{}, &fits.endpoints[i][first]); }
    HWY_INLINE void set_indices(std::array<PerBlock<std::int32_t>, 2>& halves, const PerTexel& steps) const {
        hn::StoreU(pack_fields<8, 4>(&steps[0]), IntTag{}, &halves[0][first]);
        hn::StoreU(pack_fields<8, 4>(&steps[8]), IntTag{}, &halves[1][first]);
    }
};

HWY_INLINE PerTexel subset_members(int subsets, int subset, Ints partition) {
    if (subsets == 1) return every_texel();
    const Ints bits = hn::GatherIndex(IntTag{}, subset_texels[subsets - 1][subset].data(), partition);
    PerTexel members;
    KILN_UNROLLED_FOR(int i = 0; i < 16; ++i) members[i] = to_floats(hn::ShiftRightSame(bits, i) & ints(1));
    return members;
}

// The modes that give each subset one line.
template <int C>
HWY_NOINLINE void fit_subsets(const PackedTexels& packed, Ints partition, int subsets, const LineFormat& format,
                              const LineEffort& effort, const FitOutput& output) {
    const Texels<C> texels = unpack_channels<C>(packed);
    PerTexel steps = every_texel();
    const Ints alpha = ints(C == 3 ? ~0xffffff : 0);
    Floats error = splat(0);
    for (int subset = 0; subset < subsets; ++subset) {
        const PerTexel members = subset_members(subsets, subset, partition);
        const FittedLine<C> fit = fit_line<C>({texels, members}, format, effort);
        const PerTexel own = nearest_steps<C>(texels, fit.line, splat(format.steps), format.blend);
        for (int i = 0; i < 16; ++i) steps[i] = select(members[i] > splat(0), own[i], steps[i]);
        output.set_endpoint(2 * subset, pack_fields<C, 8>(fit.line.from.values) | alpha);
        output.set_endpoint(2 * subset + 1, pack_fields<C, 8>(fit.line.to.values) | alpha);
        error = error + fit.error;
    }
    output.set_error(error);
    output.set_indices(output.fits.color_indices, steps);
}

// Rotations 1 to 3 trade red, green or blue with alpha.
HWY_INLINE PackedTexels rotate_channels(PackedTexels texels, Ints rotation) {
    const Ints traded = hn::IfThenElseZero(rotation == ints(1), ints(0xff)) |
                        hn::IfThenElseZero(rotation == ints(2), ints(0xff00)) |
                        hn::IfThenElseZero(rotation == ints(3), ints(0xff0000));
    for (Ints& texel : texels) {
        const Ints alpha = hn::ShiftRight<24>(texel) & ints(255);
        const Ints change = (texel ^ (alpha | hn::ShiftLeft<8>(alpha) | hn::ShiftLeft<16>(alpha))) & traded;
        const Ints on_top = hn::ShiftLeft<24>(change | hn::ShiftRight<8>(change) | hn::ShiftRight<16>(change));
        texel = texel ^ change ^ on_top;
    }
    return texels;
}

// Modes 4 and 5, which give the fourth channel a line of its own.
inline HWY_NOINLINE void fit_two_lines(const PackedTexels& packed, Ints rotation, const Bc7Lines& formats,
                                       const LineEffort& effort, const FitOutput& output) {
    const PackedTexels rotated = rotate_channels(packed, rotation);
    const Texels<3> colors = unpack_channels<3>(rotated);
    const Texels<1> alphas = unpack_channels<1>(rotated, 3);
    const PerTexel members = every_texel();
    const FittedLine<3> color = fit_line<3>({colors, members}, formats.color, effort);
    const FittedLine<1> alpha = fit_line<1>({alphas, members}, formats.alpha, effort);

    output.set_error(color.error + alpha.error);
    output.set_endpoint(0, pack_fields<3, 8>(color.line.from.values) | hn::ShiftLeft<24>(to_ints(alpha.line.from[0])));
    output.set_endpoint(1, pack_fields<3, 8>(color.line.to.values) | hn::ShiftLeft<24>(to_ints(alpha.line.to[0])));
    output.set_indices(output.fits.color_indices,
                       nearest_steps<3>(colors, color.line, splat(formats.color.steps), Blend::sixty_fourths));
    output.set_indices(output.fits.alpha_indices,
                       nearest_steps<1>(alphas, alpha.line, splat(formats.alpha.steps), Blend::sixty_fourths));
}

inline void fit_bc7(const BlockRun& run, Bc7Method method, const PerBlock<std::int32_t>& variants,
                    const LineEffort& effort, Bc7Fits& fits) {
    const bc7::Mode& mode = bc7::modes[bc7_mode_of[method]];
    const Bc7Lines& formats = line_formats().bc7[method];
    for (std::size_t first = 0; first < run.count; first += lane_count) {
        const PackedTexels packed = load_blocks(run, first);
        const Ints variant = hn::LoadU(IntTag{}, &variants[first]);
        if (mode.second_index_bits > 0) {
            fit_two_lines(packed, variant, formats, effort, {fits, first});
        } else if (method == Bc7Method::mode6 || method == Bc7Method::mode7) {
            fit_subsets<4>(packed, variant, mode.subsets, formats.color, effort, {fits, first});
        } else {
            fit_subsets<3>(packed, variant, mode.subsets, formats.color, effort, {fits, first});
        }
    }
}

}  // namespace kiln::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
