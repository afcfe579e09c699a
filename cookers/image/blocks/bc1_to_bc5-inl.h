// The two 8-byte blocks that BC1 to BC5 are made of: three channels, and one channel.
#if defined(KILN_BLOCKS_BC1_TO_BC5_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_BLOCKS_BC1_TO_BC5_INL_H
#undef KILN_BLOCKS_BC1_TO_BC5_INL_H
#else
#define KILN_BLOCKS_BC1_TO_BC5_INL_H
#endif

#include <cstring>

#include "cookers/image/blocks/line_fit-inl.h"
#include "cookers/image/blocks/search_plan.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::blocks::HWY_NAMESPACE {

// These formats number the endpoints 0 and 1, and the blends between them from 2.
HWY_INLINE Floats index_of_step(Floats step, Floats steps) {
    return select(step == steps, splat(1), step + hn::Min(step, splat(1)));
}

HWY_INLINE void store_halves(Ints low, Ints high, std::uint8_t* blocks, std::size_t stride) {
    const auto lows = lanes_of(low);
    const auto highs = lanes_of(high);
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        std::memcpy(blocks + lane * stride, &lows[lane], 4);
        std::memcpy(blocks + lane * stride + 4, &highs[lane], 4);
    }
}

HWY_INLINE Ints pack_565(const Tuple<3>& color) {
    return hn::ShiftLeft<8>(to_ints(color[0]) & ints(0xf8)) | hn::ShiftLeft<3>(to_ints(color[1]) & ints(0xfc)) |
           hn::ShiftRight<3>(to_ints(color[2]));
}

// The order of the endpoints tells the decoder which palette they span.
HWY_INLINE void store_color_block(const Subset<3>& visible, Line<3> line, Mask three_colors, std::uint8_t* blocks,
                                  std::size_t stride) {
    const Mask falling = hn::RebindMask(FloatTag{}, pack_565(line.from) > pack_565(line.to));
    line = select(hn::Xor(falling, three_colors), line, Line<3>{line.to, line.from});
    const Floats steps = select(three_colors, splat(2), splat(3));
    PerTexel indices = nearest_steps<3>(visible.texels, line, steps, Blend::even_rounded_down);
    for (int i = 0; i < 16; ++i) {
        indices[i] = select(visible.members[i] == splat(0), splat(3), index_of_step(indices[i], steps));
    }
    store_halves(pack_565(line.from) | hn::ShiftLeft<16>(pack_565(line.to)), pack_fields<16, 2>(indices.data()), blocks,
                 stride);
}

// Opaque BC1 never uses the fourth entry of a three-color palette: Direct3D shows it as transparent, not black.
inline void encode_color_blocks(const PackedTexels& packed, PixelFormat format, const SearchPlan& plan,
                                std::uint8_t* blocks, std::size_t stride) {
    const Texels<3> texels = unpack_channels<3>(packed);
    PerTexel members = every_texel();
    Mask has_holes = hn::Not(all_lanes());
    for (int i = 0; i < 16 && format == PixelFormat::bc1_cutout; ++i) {
        members[i] = to_floats(hn::ShiftRight<31>(packed[i]) & ints(1));
        has_holes = hn::Or(has_holes, members[i] == splat(0));
    }
    const Subset<3> visible = {texels, members};

    FittedLine<3> best = fit_line(visible, line_formats().bc1_four_colors, plan.bc1);
    Mask three_colors = has_holes;
    const bool may_choose_three = plan.bc1_three_colors && format != PixelFormat::bc3;
    if (may_choose_three || any(has_holes)) {
        const FittedLine<3> other = fit_line(visible, line_formats().bc1_three_colors, plan.bc1);
        if (may_choose_three) three_colors = hn::Or(has_holes, other.error < best.error);
        best.line = select(three_colors, other.line, best.line);
    }
    store_color_block(visible, best.line, three_colors, blocks, stride);
}

// The texels left to the line when a six-value palette takes the others with its fixed 0 and 255.
struct InnerValues {
    PerTexel members;
    Floats outer_error;
    Mask promising;  // its steps would be finer than those of eight values
};

HWY_INLINE InnerValues find_inner_values(const Texels<1>& texels, Floats range) {
    const Floats reach = range * splat(1.0F / 20);
    InnerValues inner;
    inner.outer_error = splat(0);
    Floats low = splat(255);
    Floats high = splat(0);
    for (int i = 0; i < 16; ++i) {
        const Floats value = texels[i][0];
        const Floats distance = hn::Min(value, splat(255) - value);
        const Mask outer = distance <= reach;
        inner.members[i] = hn::IfThenZeroElse(outer, splat(1));
        inner.outer_error = inner.outer_error + hn::IfThenElseZero(outer, distance * distance);
        low = hn::Min(low, select(outer, splat(255), value));
        high = hn::Max(high, hn::IfThenZeroElse(outer, value));
    }
    inner.promising = (high - low) * splat(7) < range * splat(5);
    return inner;
}

// `members` is null if no lane has six values.
HWY_INLINE void store_channel_block(const Texels<1>& texels, const PerTexel* members, Line<1> line, Mask six_values,
                                    std::uint8_t* blocks, std::size_t stride) {
    line = select(hn::Xor(line.from[0] > line.to[0], six_values), line, Line<1>{line.to, line.from});
    const Floats steps = select(six_values, splat(5), splat(7));
    PerTexel indices = nearest_steps<1>(texels, line, steps, Blend::even_rounded_down);
    for (Floats& index : indices) index = index_of_step(index, steps);
    for (int i = 0; i < 16 && members != nullptr; ++i) {
        const Floats fixed = select(texels[i][0] < splat(128), splat(6), splat(7));
        indices[i] = select(hn::And(six_values, (*members)[i] == splat(0)), fixed, indices[i]);
    }
    const Ints upper = pack_fields<8, 3>(&indices[0]);
    const Ints lower = pack_fields<8, 3>(&indices[8]);
    store_halves(to_ints(line.from[0]) | hn::ShiftLeft<8>(to_ints(line.to[0])) | hn::ShiftLeft<16>(upper),
                 hn::ShiftRight<16>(upper) | hn::ShiftLeft<8>(lower), blocks, stride);
}

inline void encode_channel_blocks(const PackedTexels& packed, int channel, const SearchPlan& plan, std::uint8_t* blocks,
                                  std::size_t stride) {
    const Texels<1> texels = unpack_channels<1>(packed, channel);
    // Flat areas, such as opaque alpha, are common enough to skip the search, which would give the same bytes.
    Mask varies = texels[1][0] != texels[0][0];
    for (int i = 2; i < 16; ++i) varies = hn::Or(varies, texels[i][0] != texels[0][0]);
    if (!any(varies)) {
        const Ints value = to_ints(texels[0][0]);
        return store_halves(value | hn::ShiftLeft<8>(value), ints(0), blocks, stride);
    }

    const PerTexel members = every_texel();
    FittedLine<1> best = fit_line<1>({texels, members}, line_formats().bc4_eight_values, plan.bc4);

    const Floats low = hn::Min(best.line.from[0], best.line.to[0]);
    const Floats high = hn::Max(best.line.from[0], best.line.to[0]);
    const Mask near_limit = hn::Min(low, splat(255) - high) < (high - low) * splat(0.1F);
    Mask six_values = hn::And(best.error > splat(0), plan.bc4_six_values ? all_lanes() : near_limit);
    if (!any(six_values)) return store_channel_block(texels, nullptr, best.line, six_values, blocks, stride);

    const InnerValues inner = find_inner_values(texels, high - low);
    if (!plan.bc4_six_values) six_values = hn::And(six_values, inner.promising);
    if (any(six_values)) {
        const LineEffort effort = plan.bc4_six_values ? plan.bc4 : LineEffort{};
        const FittedLine<1> other = fit_line<1>({texels, inner.members}, line_formats().bc4_six_values, effort);
        six_values = hn::And(six_values, other.error + inner.outer_error < best.error);
        best.line = select(six_values, other.line, best.line);
    }
    store_channel_block(texels, &inner.members, best.line, six_values, blocks, stride);
}

inline void encode_bc1_to_bc5(const BlockRun& run, PixelFormat format, const SearchPlan& plan, std::uint8_t* blocks) {
    const std::size_t size = format_info(format).block_bytes;
    for (std::size_t first = 0; first < run.count; first += lane_count, blocks += lane_count * size) {
        const PackedTexels texels = load_blocks(run, first);
        switch (format) {
            case PixelFormat::bc5: encode_channel_blocks(texels, 1, plan, blocks + 8, size); [[fallthrough]];
            case PixelFormat::bc4: encode_channel_blocks(texels, 0, plan, blocks, size); break;
            case PixelFormat::bc3:
                encode_channel_blocks(texels, 3, plan, blocks, size);
                encode_color_blocks(texels, format, plan, blocks + 8, size);
                break;
            default: encode_color_blocks(texels, format, plan, blocks, size);
        }
    }
}

}  // namespace kiln::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
