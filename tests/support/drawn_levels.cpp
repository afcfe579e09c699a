#include "tests/support/drawn_levels.h"

#include "cookers/model/cook_model.h"
#include "formats/pack/io/linker.h"

namespace kiln::test {
namespace {

Bytes pack_of_one_model(Scene scene, const ModelOptions& options) {
    Diagnostics diagnostics;
    CookedModel cooked = cook_model(std::move(scene), options, diagnostics);
    std::vector<pack::NamedAsset> assets;
    assets.push_back({"model", std::move(cooked.asset), std::vector<std::string>(cooked.textures.size(), "texture")});
    return pack::to_bytes(pack::link(std::move(assets)));
}

}  // namespace

DrawnLevels::DrawnLevels(Scene scene, const ModelOptions& options)
    : bytes(pack_of_one_model(std::move(scene), options)),
      reader(bytes),
      model(pack::open_model(reader, reader.assets()[0])),
      pose(runtime::rest_pose(model)) {}

std::vector<LevelTriangle> DrawnLevels::triangles(const runtime::Detail& detail) const {
    std::vector<LevelTriangle> all;
    for (const pack::MeshView& mesh : model.meshes) {
        for (const pack::Draw& draw : pack::slice(model.draws, mesh.levels[detail.level].draws)) {
            const std::vector<LevelTriangle> more = triangles(mesh, draw, pack::triangle_list(mesh, draw), detail);
            all.insert(all.end(), more.begin(), more.end());
        }
    }
    return all;
}

std::vector<LevelTriangle> DrawnLevels::triangles(const pack::MeshView& mesh, const pack::Draw& draw,
                                                  std::span<const std::uint32_t> indices,
                                                  const runtime::Detail& detail) const {
    std::vector<runtime::Affine> world;
    std::vector<runtime::Affine> palette;
    runtime::world_matrices(model, pose, world);
    runtime::palette_matrices(model, world, palette);
    const runtime::FrameMix& frames = pose.meshes[static_cast<std::size_t>(&mesh - model.meshes.data())];

    std::vector<LevelTriangle> drawn;
    for (std::uint32_t instance = 0; instance < (draw.influences == 0 ? draw.palette.count : 1); ++instance) {
        const runtime::DrawSkinner skin(model, mesh, draw, {palette, frames, detail, instance});
        const auto corner = [&](std::size_t index) {
            const pack::Float3 position = skin(indices[index]).position;
            return glm::dvec3(position[0], position[1], position[2]);
        };
        for (std::size_t i = 0; i < indices.size(); i += 3)
            drawn.push_back({{corner(i), corner(i + 1), corner(i + 2)}, draw.material});
    }
    return drawn;
}

std::vector<Facet> facets_of(std::span<const LevelTriangle> triangles) {
    std::vector<Facet> facets;
    for (const LevelTriangle& triangle : triangles) facets.push_back(triangle.corners);
    return facets;
}

}  // namespace kiln::test
