#include "cookers/image/srgb.h"

#include <cmath>

#include "formats/base/portable_math.h"

namespace kiln {

const SrgbBytes& SrgbBytes::get() {
    static const SrgbBytes tables;
    return tables;
}

SrgbBytes::SrgbBytes() {
    for (int value = 0; value < 256; ++value) {
        linear_[value] = static_cast<float>(portable::srgb_to_linear(value / 255.0));
        upper_bounds_[value] = static_cast<float>(portable::srgb_to_linear((value + 0.5) / 255));
    }
    std::uint8_t value = 0;
    for (int bucket = 0; bucket <= buckets; ++bucket) {
        if (static_cast<float>(bucket) / buckets >= upper_bounds_[value]) ++value;
        first_in_bucket_[bucket] = value;
    }
}

const SrgbCurve& SrgbCurve::get() {
    static const SrgbCurve tables;
    return tables;
}

SrgbCurve::SrgbCurve() {
    for (std::size_t i = 0; i < decoded_.size(); ++i) {
        const double position = static_cast<double>(i) / steps;
        decoded_[i] = static_cast<float>(portable::srgb_to_linear(position));
        encoded_[i] = static_cast<float>(portable::linear_to_srgb(position * position));
    }
}

float SrgbCurve::interpolate(const Table& table, float position) {
    const float scaled = position * steps;
    const auto index = static_cast<int>(scaled);
    return table[index] + (table[index + 1] - table[index]) * (scaled - static_cast<float>(index));
}

float SrgbCurve::decode(float encoded) const {
    return interpolate(decoded_, saturate(encoded));
}

float SrgbCurve::encode(float linear) const {
    return interpolate(encoded_, std::sqrt(saturate(linear)));
}

}  // namespace kiln
