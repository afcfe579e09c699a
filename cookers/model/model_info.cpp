#include "cookers/model/model_info.h"

#include <cmath>
#include <numbers>

#include "cookers/model/magnitudes.h"
#include "formats/base/portable_math.h"
#include "formats/scene/transform.h"

namespace kiln::meshing {
namespace {

// Past this many vertices over all instances of a mesh, the corners of its box are moved instead.
constexpr std::size_t most_bounded_vertices = 4'000'000;

std::vector<Vec3> box_corners(std::span<const Vec3> points) {
    Bounds bounds;
    for (const Vec3 point : points) bounds.add(point);
    std::vector<Vec3> corners;
    for (int i = 0; i < 8; ++i) corners.push_back(glm::mix(bounds.min, bounds.max, glm::bvec3(i & 1, i & 2, i & 4)));
    return corners;
}

// `counts` has an entry for each material.
void add_batch_bounds(const Batch& batch, const BoundPose& rest, const std::vector<bool>& counts, Bounds& bounds) {
    const Surface& surface = batch.surface;
    const std::vector<Vec3> skinned =
        batch.space == Space::bind ? shaped_points(batch, rest, rest) : std::vector<Vec3>();
    require_usable(skinned);
    std::vector<Vec3> local;
    for (std::uint32_t wedge = 0; wedge < surface.wedge_count(); ++wedge) {
        if (!counts[batch.groups[surface.wedge_groups[wedge]].material]) continue;
        if (batch.space == Space::local) {
            local.push_back(surface.position(wedge));
        } else {
            bounds.add(skinned.empty() ? surface.position(wedge) : skinned[surface.wedge_points[wedge]]);
        }
    }
    const pack::Range instances = batch.groups[0].bindings;
    if (local.size() * instances.count > most_bounded_vertices) local = box_corners(local);
    for (const Mat4& matrix : std::span(rest.matrices).subspan(instances.first, instances.count)) {
        for (const Vec3 point : local) bounds.add(transform_point(matrix, point));
    }
}

// How much longer an error in the batch's own space can be in the model's.
double error_stretch(const Batch& batch, const CookedBatch& cooked, const BoundPose& rest) {
    if (batch.space == Space::model) return 1;
    float stretch = 0;
    const pack::Range instances = batch.groups[0].bindings;
    for (const Mat4& matrix : std::span(rest.matrices).subspan(instances.first, instances.count)) {
        stretch = std::max(stretch, largest_stretch(matrix));
    }
    for (const std::vector<std::uint32_t>& palette : cooked.palettes.bindings) {
        for (const std::uint32_t binding : palette)
            stretch = std::max(stretch, largest_stretch(rest.matrices[binding]));
    }
    return stretch;
}

}  // namespace

Bounds model_bounds(const Scene& scene, const BatchedModel& model, const BoundPose& rest) {
    Bounds bounds;
    for (const bool with_hidden : {false, true}) {
        std::vector<bool> counts;
        for (const Material& material : scene.materials) counts.push_back(with_hidden || !material.hidden);
        for (const Batch& batch : model.batches) add_batch_bounds(batch, rest, counts, bounds);
        if (bounds.empty()) continue;
        require_usable(std::array{bounds.min, bounds.max});
        return bounds;
    }
    for (const Mat4& world : rest_pose(scene).world) bounds.add(Vec3(world[3]));
    return bounds;
}

void measure_errors(const BatchedModel& model, std::span<const CookedBatch> cooked, const BoundPose& rest,
                    pack::ModelInfo& info) {
    SquaredErrors errors;
    for (std::size_t i = 0; i < cooked.size(); ++i) {
        const double stretch = error_stretch(model.batches[i], cooked[i], rest);
        for (const CookedMesh& mesh : cooked[i].meshes) {
            SquaredErrors in_model = mesh.vertices.errors;
            in_model.position *= stretch * stretch;
            errors.add(in_model);
        }
    }
    const double half_angle = portable::atan2(std::sqrt(errors.normal), std::sqrt(std::max(4 - errors.normal, 0.0)));
    info.position_error = static_cast<float>(std::min(std::sqrt(errors.position), 1e30));
    info.uv_error = static_cast<float>(std::sqrt(errors.uv));
    info.normal_error = static_cast<float>(half_angle * 360 / std::numbers::pi);
}

}  // namespace kiln::meshing
