#pragma once

#include <array>

#include "cookers/model/cook_model.h"
#include "formats/pack/model_view.h"
#include "formats/scene/scene_pose.h"

namespace kiln::test {

// Tests read shorter when levels of detail are asked for and not assumed.
ModelOptions one_level();

struct DrawnCorner {
    Vec3 position{0};  // in model space
    Vec3 normal{0};
    Vec4 tangent{0};
    Vec2 uv0{0};
    Vec2 uv1{0};
    Vec4 color{1};
};

struct DrawnTriangle {
    std::string material;
    std::array<DrawnCorner, 3> corners;  // anticlockwise from the front
};

// Cooks, links and opens a model with every check, and draws it as the layout's comments say a renderer should.
class DrawnModel {
public:
    DrawnModel(Scene scene, const ModelOptions& options, bool compress = false);

    const pack::ModelView& view() const { return view_; }
    const Bytes& bytes() const { return bytes_; }
    const Diagnostics& diagnostics() const { return diagnostics_; }
    std::vector<pack::Draw> draws(std::size_t level = 0) const;

    // From the pack's own nodes.
    ScenePose rest() const;
    // `morph` runs from 0, the level as it is, to 1, the next level.
    std::vector<DrawnTriangle> triangles(const ScenePose& pose, std::size_t level = 0, float morph = 0) const;

private:
    Diagnostics diagnostics_;
    Bytes bytes_;
    pack::Reader reader_;
    pack::ModelView view_;
};

}  // namespace kiln::test
