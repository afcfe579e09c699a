#include <cstring>

#include "formats/image/blocks/bc7_tables.h"
#include "formats/image/blocks/block_decoders.h"

namespace kiln {
namespace {

// Takes fields from the low end of a 128-bit block.
class FieldReader {
public:
    explicit FieldReader(const std::uint8_t* block) {
        std::memcpy(&low_, block, 8);
        std::memcpy(&high_, block + 8, 8);
    }

    int take(int bits) {
        const auto value = static_cast<int>(low_ & ((1U << bits) - 1));
        low_ = low_ >> bits | high_ << (63 - bits) << 1;
        high_ >>= bits;
        return value;
    }

private:
    std::uint64_t low_ = 0;
    std::uint64_t high_ = 0;
};

// Two for each subset, as 8-bit RGBA.
using Bc7Endpoints = std::array<std::array<int, 4>, 6>;

Bc7Endpoints read_endpoints(FieldReader& fields, const bc7::Mode& mode) {
    const int count = 2 * mode.subsets;
    const std::array<int, 4> bits = {mode.color_bits, mode.color_bits, mode.color_bits, mode.alpha_bits};
    Bc7Endpoints endpoints{};
    for (int channel = 0; channel < 4; ++channel) {
        for (int i = 0; i < count; ++i) endpoints[i][channel] = fields.take(bits[channel]);
    }
    const int parity_bits = mode.parity == bc7::Parity::none ? 0 : 1;
    int parity = 0;
    for (int i = 0; i < count; ++i) {
        if (mode.parity == bc7::Parity::per_endpoint || i % 2 == 0) parity = fields.take(parity_bits);
        for (int channel = 0; channel < 4; ++channel) {
            int& value = endpoints[i][channel];
            value =
                bits[channel] == 0 ? 255 : widen_endpoint(value << parity_bits | parity, bits[channel] + parity_bits);
        }
    }
    return endpoints;
}

std::array<int, 16> read_weights(FieldReader& fields, int index_bits, unsigned anchor_texels) {
    std::array<int, 16> weights{};
    for (int i = 0; i < 16; ++i) {
        weights[i] = bc7::weights[index_bits][fields.take(index_bits - static_cast<int>((anchor_texels >> i) & 1))];
    }
    return weights;
}

}  // namespace

BlockTexels decode_bc7_block(const std::uint8_t* block) {
    if (block[0] == 0) return {};  // The reserved mode decodes to transparent black.
    const int mode_number = std::countr_zero(block[0]);
    const bc7::Mode& mode = bc7::modes[mode_number];

    FieldReader fields(block);
    fields.take(mode_number + 1);
    const int partition = fields.take(mode.partition_bits);
    const int rotation = fields.take(mode.rotation_bits);
    const bool indices_swapped = fields.take(mode.selection_bits) != 0;
    const Bc7Endpoints endpoints = read_endpoints(fields, mode);

    unsigned anchors = 0;
    for (int subset = 0; subset < mode.subsets; ++subset)
        anchors |= 1U << bc7::anchor_of(mode.subsets, partition, subset);
    const auto first = read_weights(fields, mode.index_bits, anchors);
    const auto second = mode.second_index_bits == 0 ? first : read_weights(fields, mode.second_index_bits, anchors);
    const auto& color_weights = indices_swapped ? second : first;
    const auto& alpha_weights = indices_swapped ? first : second;

    BlockTexels texels;
    for (int i = 0; i < 16; ++i) {
        const int subset = bc7::subset_of(mode.subsets, partition, i);
        const auto blend = [&](int channel, int weight) {
            const int sum =
                endpoints[2 * subset][channel] * (64 - weight) + endpoints[2 * subset + 1][channel] * weight;
            return static_cast<std::uint8_t>((sum + 32) >> 6);
        };
        texels[i] = {blend(0, color_weights[i]), blend(1, color_weights[i]), blend(2, color_weights[i]),
                     blend(3, alpha_weights[i])};
        if (rotation != 0) std::swap(texels[i][rotation - 1], texels[i][3]);
    }
    return texels;
}

}  // namespace kiln
