// Ranks BC7's partitions for each block by how close to lines their subsets lie, without fitting any.
#if defined(KILN_BLOCKS_BC7_PARTITIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_BLOCKS_BC7_PARTITIONS_INL_H
#undef KILN_BLOCKS_BC7_PARTITIONS_INL_H
#else
#define KILN_BLOCKS_BC7_PARTITIONS_INL_H
#endif

#include <bit>

#include "cookers/image/blocks/covariance-inl.h"
#include "cookers/image/blocks/search_plan.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::blocks::HWY_NAMESPACE {

// Bit i is set if texel i is in the subset. Indexed by subsets - 1, subset and partition.
inline constexpr auto subset_texels = [] {
    std::array<std::array<std::array<std::int32_t, 64>, 3>, 3> table{};
    for (int subsets = 1; subsets <= 3; ++subsets) {
        for (int partition = 0; partition < 64; ++partition) {
            for (int i = 0; i < 16; ++i) table[subsets - 1][bc7::subset_of(subsets, partition, i)][partition] |= 1 << i;
        }
    }
    return table;
}();

HWY_INLINE PerTexel subset_members(int subsets, int subset, Ints partition) {
    const Ints bits = hn::GatherIndex(IntTag{}, subset_texels[subsets - 1][subset].data(), partition);
    PerTexel members;
    KILN_UNROLLED_FOR(int i = 0; i < 16; ++i) members[i] = to_floats(hn::ShiftRightSame(bits, i) & ints(1));
    return members;
}

// The partitions with the least expected error. Each entry is that error's bits with the partition in the lowest six,
// so that sorting takes only integer minima and maxima.
class Shortlist {
public:
    HWY_INLINE explicit Shortlist(int length) : length_(length) {
        for (Ints& entry : entries_) entry = hn::BitCast(IntTag{}, splat(no_fit));
    }

    HWY_INLINE void offer(int partition, Floats error) {
        Ints entry = (hn::BitCast(IntTag{}, error) & ints(0x7fffffc0)) | ints(partition);
        for (int i = 0; i < length_; ++i) {
            const Ints worse = hn::Max(entry, entries_[i]);
            entries_[i] = hn::Min(entry, entries_[i]);
            entry = worse;
        }
    }

    HWY_INLINE int length() const { return length_; }
    HWY_INLINE Ints partition(int rank) const { return entries_[rank] & ints(63); }
    HWY_INLINE Floats least_error() const { return hn::BitCast(FloatTag{}, entries_[0] & ints(0x7fffffc0)); }

private:
    int length_;
    std::array<Ints, most_bc7_trials> entries_;
};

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

template <int C>
HWY_INLINE Spread subset_spread(const Moments<C>& moments, int bits) {
    const auto count = static_cast<float>(std::popcount(static_cast<unsigned>(bits)));
    return spread_of<C>(covariance_of<C>(moments, splat(1 / count)));
}

// Fills a list for 3-bit indices from the first `fine_count` partitions, and one for 2-bit indices from `count`.
template <int C>
HWY_NOINLINE void rank_partitions(const Texels<C>& texels, int subsets, int count, int fine_count, Shortlist& fine,
                                  Shortlist& coarse) {
    const RowMoments<C> rows(texels);
    for (int partition = 0; partition < count; ++partition) {
        Spread total = {splat(0), splat(0)};
        for (int subset = 0; subset < subsets; ++subset) {
            const int bits = subset_texels[subsets - 1][subset][partition];
            const Spread spread = subset_spread<C>(rows.of(bits), bits);
            total = {total.along + spread.along, total.across + spread.across};
        }
        if (partition < fine_count) fine.offer(partition, expected_error(total, 3));
        coarse.offer(partition, expected_error(total, 2));
    }
}

}  // namespace kiln::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
