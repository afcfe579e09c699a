// Measures how far cooked levels lie from the full mesh, against meshoptimizer at the same triangle counts.
// Usage: lod-quality FOLDER
#include <fmt/core.h>
#include <meshoptimizer.h>

#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "importers/registry.h"
#include "tests/support/drawn_levels.h"

namespace kiln::test {
namespace {

constexpr std::size_t samples_per_surface = 100'000;
// With the default ratio of a half, these have 1/4, 1/16 and 1/64 of the triangles.
constexpr std::array<std::uint32_t, 3> measured_levels{2, 4, 6};

Scene import_scene(const std::string& path) {
    DiskTree disk;
    ImportRun run(disk);
    FileSource files(disk);
    Diagnostics diagnostics;
    ImportContext context(run, files, diagnostics, {}, path);
    return import_model(context).scene;
}

// meshopt_simplify on positions alone, welded, with no limit on error.
std::vector<Facet> simplified_by_peer(std::span<const Facet> facets, std::size_t triangles) {
    std::map<std::array<double, 3>, unsigned> numbers;
    std::vector<Vec3> points;
    std::vector<unsigned> indices;
    for (const Facet& facet : facets) {
        for (const glm::dvec3& corner : facet) {
            const auto [entry, is_new] =
                numbers.try_emplace({corner.x, corner.y, corner.z}, static_cast<unsigned>(points.size()));
            if (is_new) points.emplace_back(corner);
            indices.push_back(entry->second);
        }
    }
    std::vector<unsigned> kept(indices.size());
    kept.resize(meshopt_simplify(kept.data(), indices.data(), indices.size(), &points[0].x, points.size(), sizeof(Vec3),
                                 3 * triangles, 1e9F, 0, nullptr));
    std::vector<Facet> result;
    for (std::size_t i = 0; i < kept.size(); i += 3)
        result.push_back({points[kept[i]], points[kept[i + 1]], points[kept[i + 2]]});
    return result;
}

struct LogSums {
    double rms = 0;
    double largest = 0;
    double count = 0;
};

// The full mesh, and the peer's input, are unquantised. kiln's levels are read from a pack with default settings.
void measure_model(const std::filesystem::path& path, LogSums& sums) {
    const Scene scene = import_scene(path.string());
    ModelOptions exact;
    exact.lod.count = 1;
    exact.mesh.numbers = VertexNumbers::floats;
    const std::vector<Facet> source = facets_of(DrawnLevels(scene, exact).triangles({}));
    const MeasuredSurface full(source, samples_per_surface);

    const DrawnLevels cooked(scene, {});
    for (const std::uint32_t level : measured_levels) {
        if (level >= cooked.model.levels.size()) break;
        const std::vector<Facet> ours = facets_of(cooked.triangles({level}));
        const std::vector<Facet> theirs = simplified_by_peer(source, ours.size());
        const SurfaceDistance our_distance = full.distance_to({ours, samples_per_surface});
        const SurfaceDistance their_distance = full.distance_to({theirs, samples_per_surface});
        const double rms = our_distance.rms / their_distance.rms;
        const double largest = our_distance.largest / their_distance.largest;
        fmt::print("{:<24} {:>5} {:>9} {:>9} {:>6.2f} {:>8.2f} {:>15.2f}\n", path.filename().string(), level,
                   ours.size(), theirs.size(), rms, largest, cooked.model.levels[level].error / our_distance.largest);
        sums = {sums.rms + std::log(rms), sums.largest + std::log(largest), sums.count + 1};
    }
}

}  // namespace
}  // namespace kiln::test

int main(int count, char** arguments) try {
    if (count != 2) {
        fmt::print(stderr, "usage: lod-quality FOLDER\n");
        return 2;
    }
    std::set<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(arguments[1])) {
        if (kiln::find_model_format(entry.path().string())) paths.insert(entry.path());
    }
    fmt::print("{:<24} level triangles    peer's    RMS  largest  stated/largest\n", "model");
    kiln::test::LogSums sums;
    for (const std::filesystem::path& path : paths) kiln::test::measure_model(path, sums);
    if (sums.count == 0) {
        fmt::print(stderr, "no model there is large enough for level 2\n");
        return 1;
    }
    fmt::print("geometric mean of kiln / meshoptimizer: RMS {:.3f}, largest {:.3f}\n", std::exp(sums.rms / sums.count),
               std::exp(sums.largest / sums.count));
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
