#include "cookers/tangents/weld_wedges.h"

#include <array>
#include <bit>

#include "formats/base/parallel.h"

namespace kiln {
namespace {

using WedgeBits = std::array<std::uint32_t, 8>;

WedgeBits bits_of_wedge(const TangentInput& input, std::size_t wedge) {
    // Adding zero turns -0 into 0.
    const Vec3 position = input.points[input.wedge_points[wedge]] + 0.0F;
    const Vec3 normal = input.normals[wedge] + 0.0F;
    const Vec2 uv = input.uvs[wedge] + 0.0F;
    return std::bit_cast<WedgeBits>(
        std::array{position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y});
}

std::uint32_t hash_of_bits(const WedgeBits& bits) {
    std::uint64_t hash = 0;
    for (const std::uint32_t word : bits) hash = (std::rotl(hash, 29) ^ word) * 0x9E3779B97F4A7C15;
    return static_cast<std::uint32_t>(hash >> 32);
}

}  // namespace

std::vector<std::uint32_t> first_equal_wedges(const TangentInput& input) {
    const std::size_t count = input.wedge_points.size();
    std::vector<std::uint32_t> hashes(count);
    parallel_for(count, 1 << 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t wedge = begin; wedge < end; ++wedge) hashes[wedge] = hash_of_bits(bits_of_wedge(input, wedge));
    });

    std::vector<std::uint32_t> table(std::bit_ceil(2 * count + 1), no_index);
    const std::size_t mask = table.size() - 1;
    std::vector<std::uint32_t> firsts(count);
    for (std::uint32_t wedge = 0; wedge < count; ++wedge) {
        const auto matches = [&](std::uint32_t other) {
            return hashes[other] == hashes[wedge] && bits_of_wedge(input, other) == bits_of_wedge(input, wedge);
        };
        std::size_t slot = hashes[wedge] & mask;
        while (table[slot] != no_index && !matches(table[slot])) slot = (slot + 1) & mask;
        if (table[slot] == no_index) table[slot] = wedge;
        firsts[wedge] = table[slot];
    }
    return firsts;
}

}  // namespace kiln
