// Guesses the error of BC7's partitions and rotations from how close to lines their colors lie, without fitting any.
#if defined(KILN_BLOCKS_BC7_GUESS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_BLOCKS_BC7_GUESS_INL_H
#undef KILN_BLOCKS_BC7_GUESS_INL_H
#else
#define KILN_BLOCKS_BC7_GUESS_INL_H
#endif

#include <bit>

#include "cookers/image/blocks/bc7_subsets.h"
#include "cookers/image/blocks/covariance-inl.h"
#include "cookers/image/blocks/search_plan.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::blocks::HWY_NAMESPACE {

// Keeps the best guesses of one method, in order.
class Shortlist {
public:
    HWY_INLINE Shortlist(Bc7Method method, const Bc7Plan& plan) : method_(method), length_(plan.variants[method]) {
        for (int i = 0; i < length_; ++i) entries_[i] = hn::BitCast(IntTag{}, splat(no_fit));
    }

    HWY_INLINE void offer(int variant, Floats error) {
        Ints entry = hn::AndNot(ints(guess_variant_mask), hn::BitCast(IntTag{}, hn::Abs(error))) | ints(variant);
        for (int i = 0; i < length_; ++i) {
            const Ints worse = hn::Max(entry, entries_[i]);
            entries_[i] = hn::Min(entry, entries_[i]);
            entry = worse;
        }
    }

    HWY_INLINE void store(std::size_t first, Bc7Guesses& guesses) const {
        for (int i = 0; i < length_; ++i) hn::StoreU(entries_[i], IntTag{}, &guesses[method_][i][first]);
    }

private:
    Bc7Method method_;
    int length_;
    std::array<Ints, most_bc7_variants> entries_;
};

// What remains of the four channels when one has a line of its own, and alpha has taken its place.
HWY_INLINE Spread spread_without(const Covariance<4>& all, int single) {
    Covariance<3> others;
    KILN_UNROLLED_FOR(int a = 0; a < 3; ++a) {
        KILN_UNROLLED_FOR(int b = 0; b < 3; ++b) others[a][b] = all[a == single ? 3 : a][b == single ? 3 : b];
    }
    return spread_of<3>(others);
}

inline void guess_single_subset(const Texels<4>& texels, const Bc7Plan& plan, std::size_t first, Bc7Guesses& guesses) {
    Moments<4> moments = moments_of(texels[0]);
    for (int i = 1; i < 16; ++i) moments = moments + moments_of(texels[i]);
    const Covariance<4> all = covariance_of<4>(moments, splat(1.0F / 16));

    Shortlist mode5(Bc7Method::mode5, plan);
    Shortlist mode4(Bc7Method::mode4, plan);
    Shortlist fine_color(Bc7Method::mode4_fine_color, plan);
    Shortlist mode6(Bc7Method::mode6, plan);
    Shortlist opaque(Bc7Method::mode6_opaque, plan);
    KILN_UNROLLED_FOR(int rotation = 0; rotation < 4; ++rotation) {
        const int single = (rotation + 3) % 4;
        const Spread colors = spread_without(all, single);
        const Spread alone = {all[single][single], splat(0)};
        mode5.offer(rotation, expected_error(colors, 2) + expected_error(alone, 2));
        mode4.offer(rotation, expected_error(colors, 2) + expected_error(alone, 3));
        fine_color.offer(rotation, expected_error(colors, 3) + expected_error(alone, 2));
        if (rotation == 0) opaque.offer(0, expected_error(colors, 4));
    }
    mode6.offer(0, expected_error(spread_of<4>(all), 4));
    for (const Shortlist* list : {&mode5, &mode4, &fine_color, &mode6, &opaque}) list->store(first, guesses);
}

// The moments of every choice of texels within each row, so that those of any subset take three additions.
template <int C>
class RowMoments {
public:
    explicit RowMoments(const Texels<C>& texels) {
        for (int y = 0; y < 4; ++y) {
            rows_[y][0] = moments_of(filled<C>(splat(0)));
            for (int x = 0; x < 4; ++x) {
                // Measuring from one texel keeps the sums small, and so their differences precise.
                const Moments<C> own = moments_of(texels[4 * y + x] - texels[5]);
                for (int before = 0; before < 1 << x; ++before) rows_[y][before | 1 << x] = rows_[y][before] + own;
            }
        }
    }

    HWY_INLINE Moments<C> of(int bits) const {
        return rows_[0][bits & 15] + rows_[1][(bits >> 4) & 15] + rows_[2][(bits >> 8) & 15] + rows_[3][bits >> 12];
    }

private:
    std::array<std::array<Moments<C>, 16>, 4> rows_;
};

// One over the number of texels in each subset, indexed as subset_texels is.
inline constexpr auto inverse_subset_sizes = [] {
    std::array<std::array<std::array<float, 64>, 3>, 3> table{};
    for (std::size_t last = 0; last < 3; ++last) {
        for (std::size_t subset = 0; subset <= last; ++subset) {
            for (std::size_t partition = 0; partition < 64; ++partition) {
                const int size = std::popcount(static_cast<unsigned>(subset_texels[last][subset][partition]));
                table[last][subset][partition] = 1 / static_cast<float>(size);
            }
        }
    }
    return table;
}();

template <int C>
HWY_INLINE Spread subset_spread(const RowMoments<C>& rows, int subsets, int subset, int partition) {
    return spread_of<C>(covariance_of<C>(rows.of(subset_texels[subsets - 1][subset][partition]),
                                         splat(inverse_subset_sizes[subsets - 1][subset][partition])));
}

// `fine` is for the family's mode with 3-bit indices, if it has one, and `coarse` for that with 2-bit ones.
template <int C>
HWY_NOINLINE void guess_partitions(const Texels<C>& texels, Bc7Family family, const Bc7Plan& plan, std::size_t first,
                                   Bc7Guesses& guesses) {
    const bc7::Mode& fine_mode = bc7::modes[bc7_mode_of[family.first]];
    const int fine_partitions = family.first == family.last ? 0 : 1 << fine_mode.partition_bits;
    const RowMoments<C> rows(texels);
    // A loop of its own lets the CPU overlap one partition's square root with the next one's sums.
    std::array<Floats, 64> along;
    std::array<Floats, 64> across;
    for (std::size_t i = 0; i < plan.partitions; ++i) along[i] = across[i] = splat(0);
    for (int subset = 0; subset < fine_mode.subsets; ++subset) {
        for (std::size_t i = 0; i < plan.partitions; ++i) {
            const Spread own = subset_spread(rows, fine_mode.subsets, subset, partitions_by_use[i]);
            along[i] = along[i] + own.along;
            across[i] = across[i] + own.across;
        }
    }
    Shortlist fine(family.first, plan);
    Shortlist coarse(family.last, plan);
    for (std::size_t i = 0; i < plan.partitions; ++i) {
        const int partition = partitions_by_use[i];
        const Spread total = {along[i], across[i]};
        if (partition < fine_partitions) fine.offer(partition, expected_error(total, 3));
        coarse.offer(partition, expected_error(total, 2));
    }
    if (fine_partitions > 0) fine.store(first, guesses);
    coarse.store(first, guesses);
}

inline void guess_bc7(const BlockRun& run, Bc7Family family, const Bc7Plan& plan, Bc7Guesses& guesses) {
    for (std::size_t first = 0; first < run.count; first += lane_count) {
        const PackedTexels packed = load_blocks(run, first);
        if (family.first == Bc7Method::mode5) {
            guess_single_subset(unpack_channels<4>(packed), plan, first, guesses);
        } else if (family.first == Bc7Method::mode7) {
            guess_partitions<4>(unpack_channels<4>(packed), family, plan, first, guesses);
        } else {
            guess_partitions<3>(unpack_channels<3>(packed), family, plan, first, guesses);
        }
    }
}

}  // namespace kiln::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
