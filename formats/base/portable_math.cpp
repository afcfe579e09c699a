#include "formats/base/portable_math.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace kiln::portable {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

// sin(radians + quarter_turns * pi / 2), by Taylor series within an eighth of a turn.
double shifted_sine(double radians, int quarter_turns) {
    if (!std::isfinite(radians)) return std::numeric_limits<double>::quiet_NaN();
    radians = std::fmod(radians, 2 * pi);
    const double nearest = std::round(radians / (pi / 2));
    const double x = radians - nearest * (pi / 2);
    const int quadrant = (static_cast<int>(nearest) + quarter_turns) & 3;
    const bool cosine = (quadrant & 1) != 0;
    double sum = 1;
    for (int n = cosine ? 18 : 19; n >= 2; n -= 2) sum = 1 - sum * x * x / (n * (n - 1));
    const double value = cosine ? sum : sum * x;
    return quadrant >= 2 ? -value : value;
}

// x + x * ratio / 3 + x * ratio^2 / 5 + ...: atan(x) for a ratio of -x^2, and atanh(x) for x^2.
double odd_series(double x, double ratio) {
    double sum = 0;
    for (int n = 23; n >= 1; n -= 2) sum = 1.0 / n + sum * ratio;
    return sum * x;
}

double arctangent_to_one(double x) {
    for (int halvings = 0; halvings < 2; ++halvings) x /= 1 + std::sqrt(1 + x * x);
    return 4 * odd_series(x, -x * x);
}

}  // namespace

double sin(double radians) {
    return shifted_sine(radians, 0);
}

double cos(double radians) {
    return shifted_sine(radians, 1);
}

double tan(double radians) {
    return sin(radians) / cos(radians);
}

double atan2(double y, double x) {
    const double across = std::abs(x);
    const double up = std::abs(y);
    if (across == 0 && up == 0) return 0;
    const double angle = up <= across ? arctangent_to_one(up / across) : pi / 2 - arctangent_to_one(across / up);
    return std::copysign(x < 0 ? pi - angle : angle, y);
}

double acos(double cosine) {
    cosine = std::clamp(cosine, -1.0, 1.0);
    return atan2(std::sqrt((1 - cosine) * (1 + cosine)), cosine);
}

double exp(double x) {
    if (std::isnan(x)) return x;
    x = std::clamp(x, -750.0, 750.0);
    const double twos = std::round(x / ln2);
    const double rest = x - twos * ln2;
    double sum = 1;
    for (int n = 14; n >= 1; --n) sum = 1 + sum * rest / n;
    return std::ldexp(sum, static_cast<int>(twos));
}

double log(double x) {
    if (x == 0) return -std::numeric_limits<double>::infinity();
    if (x < 0) return std::numeric_limits<double>::quiet_NaN();
    if (!std::isfinite(x)) return x;
    int twos = 0;
    double fraction = std::frexp(x, &twos);
    if (fraction < std::numbers::sqrt2 / 2) {
        fraction *= 2;
        --twos;
    }
    const double z = (fraction - 1) / (fraction + 1);
    return 2 * odd_series(z, z * z) + twos * ln2;
}

double pow(double base, double exponent) {
    if (exponent == 0) return 1;
    return exp(exponent * log(base));
}

double srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear) {
    if (linear == 1) return 1;  // the formula falls one rounding short
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace kiln::portable
