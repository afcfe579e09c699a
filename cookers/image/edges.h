#pragma once

#include "cookers/image/raster.h"

namespace kiln {

// What a filter finds beyond the side of an image.
enum class Edge : std::uint8_t { clamp, wrap };

struct Edges {
    Edge x = Edge::clamp;
    Edge y = Edge::clamp;
};

constexpr std::uint32_t inside_image(std::int64_t index, std::uint32_t size, Edge edge) {
    if (index >= 0 && index < size) return static_cast<std::uint32_t>(index);
    if (edge == Edge::clamp) return index < 0 ? 0 : size - 1;
    return static_cast<std::uint32_t>((index % size + size) % size);
}

// Wraps each axis along which the image tiles: where its two sides differ no more than neighbouring texels do.
Edges guess_edges(const Raster& raster);

}  // namespace kiln
