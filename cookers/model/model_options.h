#pragma once

#include <cstdint>

namespace kiln {

enum class SourceUp : std::uint8_t { automatic, y, z };

struct ModelOptions {
    SourceUp up = SourceUp::automatic;
    double scale = 1;
    bool flip_v = false;
};

}  // namespace kiln
