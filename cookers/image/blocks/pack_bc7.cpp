#include "cookers/image/blocks/pack_bc7.h"

#include <cstring>
#include <utility>

#include "formats/image/blocks/bc7_tables.h"

namespace kiln::blocks {
namespace {

class FieldWriter {
public:
    // `value` has no bits beyond the lowest `bits`.
    void put(std::uint64_t value, int bits) {
        if (position_ < 64) {
            words_[0] |= value << position_;
            words_[1] |= value >> 1 >> (63 - position_);
        } else if (bits > 0) {
            words_[1] |= value << (position_ - 64);
        }
        position_ += bits;
    }
    void store(std::uint8_t* bytes) const { std::memcpy(bytes, words_.data(), sizeof(words_)); }

private:
    std::array<std::uint64_t, 2> words_{};
    int position_ = 0;
};

constexpr std::uint64_t each_index = 0x1111111111111111;

// The lowest bit of each index that belongs to the subset. Indexed by subsets - 1, partition and subset.
constexpr auto subset_indices = [] {
    std::array<std::array<std::array<std::uint64_t, 3>, 64>, 3> table{};
    for (int subsets = 1; subsets <= 3; ++subsets) {
        for (int partition = 0; partition < 64; ++partition) {
            for (int i = 0; i < 16; ++i) {
                table[subsets - 1][partition][bc7::subset_of(subsets, partition, i)] |= std::uint64_t{1} << (4 * i);
            }
        }
    }
    return table;
}();

// Walks a line from its other end if that is what clears the top bit of its anchor. The colors stay the same.
void clear_anchor_bit(std::uint64_t& indices, int index_bits, int anchor, std::uint64_t members,
                      std::uint32_t* endpoints, std::uint32_t channels) {
    const std::uint64_t set = (indices >> (4 * anchor + index_bits - 1)) & 1;
    indices ^= set * members * ((1U << index_bits) - 1);
    const std::uint32_t difference = (endpoints[0] ^ endpoints[1]) & channels * static_cast<std::uint32_t>(set);
    endpoints[0] ^= difference;
    endpoints[1] ^= difference;
}

// From four bits for each index to `bits`, by joining neighbors in pairs, then fours, and so on.
std::uint64_t close_up(std::uint64_t indices, int bits) {
    indices = (indices & 0x0f0f0f0f0f0f0f0f) | (indices >> 4 & 0x0f0f0f0f0f0f0f0f) << bits;
    indices = (indices & 0x00ff00ff00ff00ff) | (indices >> 8 & 0x00ff00ff00ff00ff) << (2 * bits);
    indices = (indices & 0x0000ffff0000ffff) | (indices >> 16 & 0x0000ffff0000ffff) << (4 * bits);
    return (indices & 0xffffffff) | indices >> 32 << (8 * bits);
}

template <int Bits, int Subsets>
void put_indices(FieldWriter& fields, std::uint64_t indices, int partition) {
    std::array<int, 3> anchors{};
    for (int subset = 0; subset < Subsets; ++subset) anchors[subset] = bc7::anchor_of(Subsets, partition, subset);
    if (Subsets == 3 && anchors[1] > anchors[2]) std::swap(anchors[1], anchors[2]);
    std::uint64_t packed = close_up(indices, Bits);
    for (int i = Subsets - 1; i >= 0; --i) {
        const std::uint64_t below = (std::uint64_t{1} << (anchors[i] * Bits + Bits - 1)) - 1;
        packed = (packed & below) | (packed & ~below) >> 1;
    }
    fields.put(packed, 16 * Bits - Subsets);
}

template <int Number>
void put_endpoints(FieldWriter& fields, const std::array<std::uint32_t, 6>& endpoints) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    constexpr int count = 2 * mode.subsets;
#pragma GCC unroll 4
    for (int channel = 0; channel < 4; ++channel) {
        const int bits = channel == 3 ? mode.alpha_bits : mode.color_bits;
        std::uint64_t codes = 0;
#pragma GCC unroll 6
        for (int i = 0; i < count; ++i) {
            codes |= std::uint64_t{((endpoints[i] >> (8 * channel)) & 255) >> (8 - bits)} << (i * bits);
        }
        fields.put(codes, count * bits);
    }
    if (mode.parity == bc7::Parity::none) return;
    for (int i = 0; i < count; i += mode.parity == bc7::Parity::per_subset ? 2 : 1) {
        fields.put((endpoints[i] >> (7 - mode.color_bits)) & 1, 1);
    }
}

// With the mode known at compile time, every field's place is a constant.
template <int Number>
void pack_mode(Bc7Block block, std::uint8_t* bytes) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    FieldWriter fields;
    fields.put(1U << Number, Number + 1);
    fields.put(block.variant, mode.partition_bits + mode.rotation_bits + mode.selection_bits);

    if constexpr (mode.second_index_bits == 0) {
        const auto partition = static_cast<int>(block.variant);
        for (int subset = 0; subset < mode.subsets; ++subset) {
            clear_anchor_bit(block.color_indices, mode.index_bits, bc7::anchor_of(mode.subsets, partition, subset),
                             subset_indices[mode.subsets - 1][partition][subset], &block.endpoints[2 * subset],
                             0xffffffff);
        }
        put_endpoints<Number>(fields, block.endpoints);
        put_indices<mode.index_bits, mode.subsets>(fields, block.color_indices, partition);
    } else {
        const bool fine_color = (block.variant & fine_color_variant) != 0;
        std::uint64_t& first = fine_color ? block.alpha_indices : block.color_indices;
        std::uint64_t& second = fine_color ? block.color_indices : block.alpha_indices;
        const std::uint32_t first_channels = fine_color ? 0xff000000 : 0x00ffffff;
        clear_anchor_bit(first, mode.index_bits, 0, each_index, block.endpoints.data(), first_channels);
        clear_anchor_bit(second, mode.second_index_bits, 0, each_index, block.endpoints.data(), ~first_channels);
        put_endpoints<Number>(fields, block.endpoints);
        put_indices<mode.index_bits, 1>(fields, first, 0);
        put_indices<mode.second_index_bits, 1>(fields, second, 0);
    }
    fields.store(bytes);
}

}  // namespace

void pack_bc7_block(const Bc7Block& block, std::uint8_t* bytes) {
    static constexpr std::array packers = {pack_mode<0>, pack_mode<1>, pack_mode<2>, pack_mode<3>,
                                           pack_mode<4>, pack_mode<5>, pack_mode<6>, pack_mode<7>};
    packers[block.mode](block, bytes);
}

}  // namespace kiln::blocks
