#pragma once

#include "cookers/image/raster.h"

// Faces are +X, -X, +Y, -Y, +Z, -Z, each laid out as OpenGL, Direct3D and Vulkan sample it with the top row first.
// The functions that filter take the values as they are: put colour in linear light first.
namespace kiln {

// Whether the proportions are those of a cross (4:3 or 3:4) or of a strip (6:1 or 1:6).
bool is_cross_or_strip(const RasterShape& shape);

// A cross has -X, +Z, +X in its middle row and +Y above. -Z is on the right, or upside down at the foot. A strip has
// the faces in order. Throws an Error for other proportions.
RasterSet cube_from_cross(Raster cross);

// Longitude runs across and latitude down. The middle looks along +Z, with +X a quarter turn to its right.
RasterSet cube_from_panorama(const Raster& panorama, std::uint32_t size);

// A sphere map is a mirror ball seen from +Z with +Y up, as in OpenGL's texture coordinate generation.
RasterSet cube_from_sphere_map(const Raster& sphere, std::uint32_t size);
Raster sphere_map_of(const RasterSet& cube, std::uint32_t size);

// Each texel is its own direction, as n / 2 + 0.5.
RasterSet normalization_cube(std::uint32_t size);

}  // namespace kiln
