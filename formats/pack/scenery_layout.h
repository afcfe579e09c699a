#pragma once

#include "formats/pack/model_layout.h"

// What a model's nodes carry besides geometry. Cameras and lights face their node's -Z, with +Y up.
namespace kiln::pack {

inline constexpr ChunkKind cameras_chunk{four_cc("CAMR")};
struct Camera {
    std::uint32_t node = 0;
    std::uint32_t orthographic = 0;
    float vertical_fov = 0;  // radians
    float height = 0;        // of an orthographic view
    float near_plane = 0;    // 0 if the source gave none
    float far_plane = 0;
};
static_assert(sizeof(Camera) == 24);

enum class LightKind : std::uint32_t { point, spot, directional, count };

inline constexpr ChunkKind lights_chunk{four_cc("LITE")};
struct Light {
    std::uint32_t node = 0;
    LightKind kind{};
    Float3 color{};  // linear
    float intensity = 1;
    float range = 0;        // 0 is unlimited
    float inner_angle = 0;  // radians from a spot's axis
    float outer_angle = 0;
};
static_assert(sizeof(Light) == 36);

}  // namespace kiln::pack
