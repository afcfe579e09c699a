// Compares the order of cooked triangles with meshoptimizer's on each whole mesh: mesh-order MODEL...
#include <fmt/core.h>
#include <meshoptimizer.h>

#include "cookers/mesh/clean_mesh.h"
#include "cookers/mesh/surface.h"
#include "cookers/model/cook_model.h"
#include "formats/base/file_tree.h"
#include "formats/pack/io/linker.h"
#include "formats/pack/model_view.h"
#include "importers/registry.h"

namespace {

using namespace kiln;

struct OrderCost {
    double triangles = 0;
    double misses = 0;  // in a first-in, first-out cache of 16 vertices
    double indices = 0;

    void add(std::span<const std::uint32_t> list, std::size_t vertex_count, std::size_t stored_indices) {
        triangles += static_cast<double>(list.size()) / 3;
        misses += meshopt_analyzeVertexCache(list.data(), list.size(), vertex_count, 16, 0, 0).vertices_transformed;
        indices += static_cast<double>(stored_indices);
    }
};

Scene import_scene(const std::string& path) {
    DiskTree tree;
    ImportRun run(tree);
    Observations observations;
    FileSource files(tree, &observations);
    Diagnostics diagnostics;
    const ImportOptions options;
    ImportContext context(run, files, diagnostics, options, path);
    return import_model(context).scene;
}

OrderCost cost_of_kiln(const Scene& scene, MeshTopology topology) {
    ModelOptions options{.mesh = {.tangents = TangentUse::never, .topology = topology}, .lod = {.count = 1}};
    Diagnostics diagnostics;
    CookedModel cooked = cook_model(scene, options, diagnostics);
    const std::vector<std::string> textures(cooked.textures.size(), "texture");
    const Bytes bytes = pack::to_bytes(pack::link({{"model", std::move(cooked.asset), textures}}));
    const pack::Reader reader(bytes);
    const pack::ModelView model = pack::open_model(reader, reader.assets()[0]);
    OrderCost cost;
    for (const pack::MeshView& mesh : model.meshes) {
        for (const pack::Draw& draw : pack::slice(model.draws, mesh.levels[0].draws)) {
            cost.add(pack::triangle_list(mesh, draw), mesh.info.vertex_count, draw.indices.count);
        }
    }
    return cost;
}

OrderCost cost_of_meshoptimizer(const Scene& scene, MeshTopology topology) {
    OrderCost cost;
    for (Mesh mesh : scene.meshes) {
        meshing::clean_mesh(mesh, {});
        meshing::Surface surface = meshing::flatten(std::move(mesh));
        std::vector<std::uint32_t>& list = surface.corners;
        const std::size_t count = surface.wedge_count();
        std::size_t stored = list.size();
        if (topology == MeshTopology::list) {
            meshopt_optimizeVertexCache(list.data(), list.data(), list.size(), count);
        } else {
            meshopt_optimizeVertexCacheStrip(list.data(), list.data(), list.size(), count);
            std::vector<std::uint32_t> strip(meshopt_stripifyBound(list.size()));
            stored = meshopt_stripify(strip.data(), list.data(), list.size(), count, no_index);
            meshopt_unstripify(list.data(), strip.data(), stored, no_index);
        }
        cost.add(list, count, stored);
    }
    return cost;
}

std::string compare(const OrderCost& ours, const OrderCost& theirs, double OrderCost::* measure) {
    return fmt::format("{:.3f} ({:.3f})", ours.*measure / ours.triangles, ours.*measure / theirs.*measure);
}

}  // namespace

int main(int count, char** arguments) {
    fmt::print("Per triangle, and as a ratio to meshoptimizer's\n{:15} {:15} {:15}\n", "list misses", "strip misses",
               "strip indices");
    try {
        for (const std::string path : std::span(arguments + 1, arguments + count)) {
            const Scene scene = import_scene(path);
            const OrderCost strips = cost_of_kiln(scene, MeshTopology::strip);
            const OrderCost their_strips = cost_of_meshoptimizer(scene, MeshTopology::strip);
            fmt::print("{:15} {:15} {:15} {}\n",
                       compare(cost_of_kiln(scene, MeshTopology::list),
                               cost_of_meshoptimizer(scene, MeshTopology::list), &OrderCost::misses),
                       compare(strips, their_strips, &OrderCost::misses),
                       compare(strips, their_strips, &OrderCost::indices), path);
        }
    } catch (const Error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
