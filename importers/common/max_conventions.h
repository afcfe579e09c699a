#pragma once

#include "formats/scene/scene.h"

// How 3ds Max's settings map to kiln's, for the formats that it exports.
namespace kiln {

// A Standard material's numbers, each from 0 to 1.
struct MaxSurface {
    Vec3 diffuse{0.8F};
    Vec3 specular{1};
    float glossiness = 0.25F;
    float specular_level = 0;
    float self_illumination = 0;
    float opacity = 1;
};

// Call it once the slots are filled, since in Max a map replaces its colour and does not multiply it.
void apply_max_surface(const MaxSurface& surface, Material& material);

// Max gives the angle across a frame whose shape it does not export; this takes its default of 4:3.
float vertical_fov_from_horizontal(double radians);

// Max gives a spot's cones whole and in degrees.
void set_max_cones(Light& light, float hotspot_degrees, float falloff_degrees);

}  // namespace kiln
