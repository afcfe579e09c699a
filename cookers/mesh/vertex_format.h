#pragma once

#include "cookers/mesh/batch.h"
#include "cookers/mesh/mesh_options.h"
#include "formats/pack/model_layout.h"

namespace kiln::meshing {

// How a batch's vertices are stored. All its sections use the same, so that they meet exactly.
struct VertexFormat {
    std::vector<pack::VertexAttribute> attributes;  // with streams numbered from 0
    std::vector<std::uint32_t> strides;             // for each stream
    Vec3 frame_scale{0};
    Vec3 frame_bias{0};
};

VertexFormat choose_vertex_format(const Batch& batch, const MeshOptions& options);

}  // namespace kiln::meshing
