#include "formats/base/portable_math.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace kiln {

TEST(PortableMath, AgreesWithTheCLibrary) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> any(-20, 20);
    for (int i = 0; i < 2000; ++i) {
        const double x = any(random);
        const double y = any(random);
        EXPECT_NEAR(portable::sin(x), std::sin(x), 1e-14);
        EXPECT_NEAR(portable::cos(x), std::cos(x), 1e-14);
        EXPECT_NEAR(portable::atan2(y, x), std::atan2(y, x), 1e-14);
        EXPECT_NEAR(portable::acos(x / 20), std::acos(x / 20), 1e-14);
        EXPECT_NEAR(portable::exp(x) / std::exp(x), 1, 1e-14);
        EXPECT_NEAR(portable::log(std::abs(x)), std::log(std::abs(x)), 1e-14);
        EXPECT_NEAR(portable::pow(std::abs(x), y / 4) / std::pow(std::abs(x), y / 4), 1, 1e-13);
    }
}

TEST(PortableMath, HalfLightIsSrgb188) {
    EXPECT_EQ(std::lround(255 * portable::linear_to_srgb(0.5)), 188);
    EXPECT_EQ(portable::srgb_to_linear(1), 1);
    EXPECT_EQ(portable::linear_to_srgb(1), 1);
    EXPECT_EQ(portable::pow(0, 2), 0);
}

}  // namespace kiln
