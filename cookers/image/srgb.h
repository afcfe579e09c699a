#pragma once

#include <array>
#include <cstdint>

#include "formats/image/convert.h"

namespace kiln {

// The sRGB curve for 8-bit values, by table. Both directions are exact.
class SrgbBytes {
public:
    static const SrgbBytes& get();

    const std::array<float, 256>& linear_values() const { return linear_; }

    std::uint8_t encode(float linear) const {
        linear = saturate(linear);
        const std::uint8_t below = first_in_bucket_[static_cast<int>(linear * buckets)];
        return static_cast<std::uint8_t>(below + (linear >= upper_bounds_[below] ? 1 : 0));
    }

private:
    // So many that no bucket holds two bounds.
    static constexpr int buckets = 4096;
    SrgbBytes();

    std::array<float, 256> linear_{};
    std::array<float, 256> upper_bounds_{};
    std::array<std::uint8_t, buckets + 1> first_in_bucket_{};
};

// The curve for deeper samples, good to a fraction of a 16-bit step. Values are clamped to 0..1.
class SrgbCurve {
public:
    static const SrgbCurve& get();

    float decode(float encoded) const;
    float encode(float linear) const;

private:
    static constexpr int steps = 4096;
    using Table = std::array<float, steps + 2>;
    SrgbCurve();
    static float interpolate(const Table& table, float position);

    Table decoded_{};
    Table encoded_{};  // by the square root, against which the curve is nearly straight
};

}  // namespace kiln
