#pragma once

#include "cookers/model/model_options.h"
#include "formats/base/bytes.h"
#include "formats/scene/scene.h"
#include "player/runtime/skinning.h"
#include "tests/support/surface_distance.h"

namespace kiln::test {

struct LevelTriangle {
    Facet corners;
    std::uint32_t material = 0;
};

// A scene cooked, linked and opened, whose triangles come back as the runtime would draw them.
class DrawnLevels {
public:
    DrawnLevels(Scene scene, const ModelOptions& options);
    DrawnLevels(const DrawnLevels&) = delete;
    DrawnLevels& operator=(const DrawnLevels&) = delete;

    // In model space. A fraction of a level is a morph.
    std::vector<LevelTriangle> triangles(const runtime::Detail& detail) const;
    // Those of a list of indices that stands in for a draw of level 0.
    std::vector<LevelTriangle> triangles(const pack::MeshView& mesh, const pack::Draw& draw,
                                         std::span<const std::uint32_t> indices,
                                         const runtime::Detail& detail = {}) const;

    Bytes bytes;
    pack::Reader reader;
    pack::ModelView model;
    runtime::Pose pose;  // at rest, until it is changed
};

std::vector<Facet> facets_of(std::span<const LevelTriangle> triangles);

}  // namespace kiln::test
