#pragma once

#include "cookers/mesh/encode_vertices.h"

namespace kiln::meshing {

struct CookedDraw {
    // If it has influences, `palette` below stands in for its range. If not, the range is one of bindings.
    pack::Draw record;
    std::uint32_t palette = 0;
    std::vector<std::uint32_t> triangles;  // of the batch; kept only at level 0, and only if every collapse is stored
};

struct CookedLevel {
    std::uint32_t vertex_count = 0;
    std::vector<CookedDraw> draws;
};

struct CookedMesh {
    std::vector<VertexKey> keys;  // for each vertex
    EncodedVertices vertices;
    std::uint8_t index_size = 2;
    Blob indices;
    std::vector<std::uint32_t> morph_targets;
    std::vector<CookedLevel> levels;
};

struct CookedBatch {
    pack::Topology topology = pack::Topology::list;
    VertexFormat format;
    Palettes palettes;
    std::vector<CookedMesh> meshes;
};

// Turns a batch, with its levels of detail, into buffers and draws.
CookedBatch cook_batch(const Batch& batch, const MeshOptions& options);

}  // namespace kiln::meshing
