#pragma once

#include "cookers/mesh/palettes.h"
#include "cookers/mesh/vertex_format.h"
#include "cookers/mesh/vertex_table.h"
#include "formats/base/bytes.h"

namespace kiln::meshing {

// The largest differences between a value and what a reader decodes, each squared.
struct SquaredErrors {
    double position = 0;  // in the batch's own space
    double uv = 0;
    double normal = 0;  // the distance between unit vectors

    void add(const SquaredErrors& other) {
        position = std::max(position, other.position);
        uv = std::max(uv, other.uv);
        normal = std::max(normal, other.normal);
    }
};

struct EncodedVertices {
    std::vector<Bytes> streams;
    std::vector<pack::FrameVertex> frames;
    SquaredErrors errors;
};

EncodedVertices encode_vertices(const Batch& batch, const Palettes& palettes, const VertexFormat& format,
                                std::span<const VertexKey> vertices);

}  // namespace kiln::meshing
