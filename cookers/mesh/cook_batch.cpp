#include "cookers/mesh/cook_batch.h"

#include <algorithm>

#include "cookers/mesh/draw_lists.h"
#include "cookers/mesh/sections.h"
#include "cookers/mesh/triangle_order.h"
#include "formats/base/parallel.h"

namespace kiln::meshing {
namespace {

// Below this many triangles, starting threads costs more than it saves.
constexpr std::uint32_t fewest_shared_triangles = 4096;

struct PendingDraw {
    CookedDraw draw;
    std::vector<Patch> patches;
};
using PendingLevel = std::vector<PendingDraw>;
using PendingMesh = std::vector<PendingLevel>;

pack::Topology topology_for(const MeshOptions& options) {
    if (options.topology == MeshTopology::list) return pack::Topology::list;
    return options.strip_join == StripJoin::restart ? pack::Topology::strip_restart : pack::Topology::strip_degenerate;
}

PendingMesh plan_draws(const Batch& batch, const Palettes& palettes, Section section, PatchCutter& cutter) {
    PendingMesh mesh(batch.level_count());
    for (std::size_t level = 0; level < mesh.size(); ++level) {
        for (DrawList& list : sort_into_draws(batch, palettes, level, std::exchange(section.triangles[level], {}))) {
            const SurfaceGroup& group = batch.groups[list.group];
            PendingDraw& pending = mesh[level].emplace_back();
            pending.draw.record = {.material = group.material,
                                   .triangles = static_cast<std::uint32_t>(list.triangles.size()),
                                   .palette = group.bindings,
                                   .influences = list.influences};
            pending.draw.palette = list.palette;
            pending.patches = cutter.cut(batch.corners(level), list.triangles);
            if (level == 0 && batch.append_life) pending.draw.triangles = std::move(list.triangles);
        }
    }
    return mesh;
}

std::vector<PendingMesh> plan_meshes(const Batch& batch, const Palettes& palettes, const MeshOptions& options) {
    std::vector<Section> sections;
    if (options.index_width == IndexWidth::bits16) {
        sections = split_for_16_bits(batch, palettes);
    } else {
        sections.push_back(whole_batch(batch));
    }
    PatchCutter cutter(batch.surface, topology_for(options));
    std::vector<PendingMesh> meshes;
    for (Section& section : sections) meshes.push_back(plan_draws(batch, palettes, std::move(section), cutter));
    return meshes;
}

void order_triangles(std::vector<PendingMesh>& meshes, const Batch& batch, pack::Topology topology) {
    std::vector<Patch*> patches;
    for (PendingMesh& mesh : meshes) {
        for (PendingLevel& level : mesh) {
            for (PendingDraw& pending : level) {
                for (Patch& patch : pending.patches) patches.push_back(&patch);
            }
        }
    }
    const std::size_t grain = batch.triangle_count(0) < fewest_shared_triangles ? patches.size() : 1;
    parallel_for(patches.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) order_patch(*patches[i], batch.surface, topology);
    });
}

// Numbers vertices coarsest level first, and within a level in the order it fetches them. That puts the longest-lived
// first, so each level draws from a prefix.
class VertexNumberer {
public:
    VertexNumberer(const Batch& batch, VertexTable& table) : batch_(batch), table_(table) {}

    // Rewrites the patches' indices as vertices, and fills in the mesh's keys, prefixes and morph targets.
    void number(PendingMesh& pending, CookedMesh& mesh) {
        mesh.levels.resize(pending.size());
        for (std::size_t level = pending.size(); level-- > 0;) {
            for (PendingDraw& each : pending[level]) {
                for (Patch& patch : each.patches) number_patch(patch, each.draw.palette, level);
            }
            // A target is mostly a vertex that its level draws anyway, but not at the edge of a palette or section.
            for (const Morph& morph : morphs_) table_.add(morph.target);
            if (level > 0) add_surviving_targets(pending[level - 1], level - 1);
            if (level == 0 && batch_.append_life) add_lives(pending[0]);
            mesh.levels[level].vertex_count = table_.size();
            record_targets(mesh.morph_targets);
        }
        mesh.keys = table_.take();
    }

private:
    struct Morph {
        std::uint32_t vertex;
        VertexKey target;
        bool position_only;
    };

    void number_patch(Patch& patch, std::uint32_t palette, std::size_t level) {
        std::vector<std::uint32_t> vertices(patch.wedges.size(), no_index);
        for (std::uint32_t& index : patch.indices) {
            if (index == no_index) continue;
            if (vertices[index] == no_index) {
                const std::uint32_t wedge = patch.wedges[index];
                vertices[index] = table_.add({wedge, palette});
                if (batch_.morphs_at(level, wedge)) {
                    const MorphTarget target = batch_.morph_targets[wedge];
                    morphs_.push_back({vertices[index], {target.wedge, palette}, target.position_only});
                }
            }
            index = vertices[index];
        }
    }

    void add_surviving_targets(const PendingLevel& finer, std::size_t finer_level) {
        if (batch_.morph_targets.empty()) return;
        for (const PendingDraw& each : finer) {
            for (const Patch& patch : each.patches) {
                for (const std::uint32_t wedge : patch.wedges) {
                    if (!batch_.morphs_at(finer_level, wedge)) continue;
                    const std::uint32_t target = batch_.morph_targets[wedge].wedge;
                    if (batch_.last_levels[target] > finer_level) table_.add({target, each.draw.palette});
                }
            }
        }
    }

    void add_lives(const PendingLevel& finest) {
        std::vector<std::uint32_t> wedges;
        for (const PendingDraw& each : finest) {
            for (const std::uint32_t triangle : each.draw.triangles) {
                wedges.clear();
                batch_.append_life(triangle, wedges);
                for (const std::uint32_t wedge : wedges) table_.add({wedge, each.draw.palette});
            }
        }
    }

    // A vertex that does not morph is its own target.
    void record_targets(std::vector<std::uint32_t>& targets) {
        if (batch_.morph_targets.empty()) return;
        while (targets.size() < table_.size()) targets.push_back(static_cast<std::uint32_t>(targets.size()));
        for (const Morph& morph : morphs_) {
            targets[morph.vertex] = table_.add(morph.target) | (morph.position_only ? pack::morph_position_only : 0);
        }
        morphs_.clear();
    }

    const Batch& batch_;
    VertexTable& table_;
    std::vector<Morph> morphs_;  // of the level in hand
};

std::size_t index_count(const PendingMesh& pending) {
    std::size_t count = 0;
    for (const PendingLevel& level : pending) {
        for (const PendingDraw& each : level) {
            for (const Patch& patch : each.patches) count += patch.indices.size();
        }
    }
    return count;
}

void gather_indices(PendingMesh pending, IndexWidth index_width, CookedMesh& mesh) {
    std::vector<std::uint32_t> indices;
    indices.reserve(index_count(pending));
    for (std::size_t level = 0; level < pending.size(); ++level) {
        for (PendingDraw& each : pending[level]) {
            const std::size_t first = indices.size();
            for (Patch& patch : each.patches) {
                const std::vector<std::uint32_t> taken = std::move(patch.indices);
                indices.insert(indices.end(), taken.begin(), taken.end());
            }
            each.draw.record.indices = {static_cast<std::uint32_t>(first),
                                        static_cast<std::uint32_t>(indices.size() - first)};
            mesh.levels[level].draws.push_back(std::move(each.draw));
        }
    }
    mesh.index_size = index_width != IndexWidth::bits32 && mesh.keys.size() <= most_16_bit_vertices ? 2 : 4;
    mesh.indices = mesh.index_size == 2 ? Blob::own(std::vector<std::uint16_t>(indices.begin(), indices.end()))
                                        : Blob::own(std::move(indices));
}

}  // namespace

CookedBatch cook_batch(const Batch& batch, const MeshOptions& options) {
    CookedBatch cooked{.topology = topology_for(options),
                       .format = choose_vertex_format(batch, options),
                       .palettes = choose_palettes(batch, options.palette_size)};
    std::vector<PendingMesh> pending = plan_meshes(batch, cooked.palettes, options);
    order_triangles(pending, batch, cooked.topology);
    VertexTable table(batch.surface.wedge_count());
    for (PendingMesh& each : pending) {
        CookedMesh& mesh = cooked.meshes.emplace_back();
        VertexNumberer(batch, table).number(each, mesh);
        gather_indices(std::move(each), options.index_width, mesh);
        mesh.vertices = encode_vertices(batch, cooked.palettes, cooked.format, mesh.keys);
    }
    return cooked;
}

}  // namespace kiln::meshing
