#include <algorithm>
#include <tuple>

#include "formats/export/gltf/parts.h"
#include "formats/export/gltf/primitive.h"
#include "player/runtime/geometry.h"

namespace kiln::gltf {
namespace {

using exporting::Piece;

class MeshWriter {
public:
    MeshWriter(const ExportSource& source, Hierarchy& hierarchy, Document& document)
        : source_(source), model_(source.model), hierarchy_(hierarchy), document_(document) {}

    std::vector<MorphedNode> write(std::span<const Piece> pieces) {
        add_skin(pieces);
        // All the primitives of a glTF mesh must have the same morph targets.
        std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, std::vector<const Piece*>> groups;
        for (const Piece& piece : pieces) {
            const std::uint32_t node = piece.binding == pack::none ? pack::none : model_.bindings[piece.binding].node;
            groups[{node, piece.mesh->info.frame_count, piece.mesh->info.frame_track}].push_back(&piece);
        }
        std::vector<MorphedNode> morphed;
        std::uint32_t last_owner = pack::none;
        for (const auto& [key, group] : groups) {
            const std::uint32_t owner = std::get<0>(key);
            const std::string_view name = owner == pack::none ? source_.stem : model_.text(model_.nodes[owner].name);
            // A skin is placed by its joints alone, so its node is a root.
            const bool needs_own_node = owner == pack::none || owner == last_owner;
            const std::uint32_t node =
                needs_own_node ? hierarchy_.add(document_, Json::object({{"name", name}}), owner) : owner;
            last_owner = owner;
            const std::uint32_t mesh = add_mesh(name, group);
            document_.at("nodes", node).set("mesh", mesh);
            if (owner == pack::none) document_.at("nodes", node).set("skin", 0);
            if (group[0]->mesh->info.frame_count != 0) morphed.push_back({node, group[0]->mesh});
        }
        return morphed;
    }

private:
    pack::Affine to_node_space(const Piece& piece) const {
        if (piece.binding == pack::none) return runtime::identity;
        const pack::Binding& binding = model_.bindings[piece.binding];
        pack::Affine matrix = binding.inverse_bind;
        for (std::size_t row = 0; row < 3; ++row) matrix[4 * row + 3] -= hierarchy_.shifts[binding.node][row];
        return matrix;
    }

    // Instances share one.
    std::uint32_t add_mesh(std::string_view name, const std::vector<const Piece*>& group) {
        Contents contents;
        for (const Piece* piece : group) contents.emplace_back(piece->geometry.get(), to_node_space(*piece));
        const auto [entry, is_new] = meshes_.try_emplace(std::move(contents));
        if (!is_new) return entry->second;
        Json primitives = Json::array();
        for (const Piece* piece : group)
            primitives.push(describe_primitive(model_, *piece, to_node_space(*piece), joint_of_binding_, document_));
        return entry->second =
                   document_.add("meshes", Json::object({{"name", name}, {"primitives", std::move(primitives)}}));
    }

    void add_skin(std::span<const Piece> pieces) {
        if (std::ranges::find(pieces, pack::none, &Piece::binding) == pieces.end()) return;
        std::vector<bool> is_joint;
        for (const pack::Binding& binding : model_.bindings) is_joint.push_back(binding.is_joint != 0);
        for (const Piece& piece : pieces) {
            if (piece.binding != pack::none) continue;
            for (const std::uint32_t binding : pack::slice(model_.palettes, piece.draw->palette))
                is_joint[binding] = true;
        }
        std::vector<std::uint32_t> joints;
        std::vector<float> inverse_binds;
        std::set<std::uint32_t> taken;
        joint_of_binding_.resize(model_.bindings.size());
        for (std::size_t index = 0; index < model_.bindings.size(); ++index) {
            if (!is_joint[index]) continue;
            const pack::Binding& binding = model_.bindings[index];
            joint_of_binding_[index] = static_cast<std::uint32_t>(joints.size());
            // A node can be a skin's joint only once, so a second bind pose gets a child to stand for it.
            joints.push_back(taken.insert(binding.node).second
                                 ? binding.node
                                 : hierarchy_.add(document_, Json::object(), binding.node));
            for (std::size_t i = 0; i < 16; ++i)
                inverse_binds.push_back(i % 4 == 3 ? (i == 15 ? 1.0F : 0.0F) : binding.inverse_bind[i % 4 * 4 + i / 4]);
        }
        if (joints.size() > 0x10000) fail({}, "too-large", "glTF cannot hold a skin of {} joints", joints.size());
        give_common_root(joints);
        document_.add("skins", Json::object({{"joints", Json::array_of(joints)},
                                             {"inverseBindMatrices", document_.add_floats(inverse_binds, 16)}}));
    }

    void give_common_root(const std::vector<std::uint32_t>& joints) {
        std::set<std::uint32_t> roots;
        std::vector<bool> climbed(hierarchy_.parents.size());
        for (const std::uint32_t joint : joints) {
            for (std::uint32_t node = joint; node != pack::none && !climbed[node]; node = hierarchy_.parents[node]) {
                climbed[node] = true;
                if (hierarchy_.parents[node] == pack::none) roots.insert(node);
            }
        }
        if (roots.size() == 1) return;
        const std::uint32_t common = hierarchy_.add(document_, Json::object({{"name", "skeleton"}}), pack::none);
        for (const std::uint32_t root : roots) hierarchy_.parents[root] = common;
    }

    using Contents = std::vector<std::pair<const Piece::Geometry*, pack::Affine>>;

    const ExportSource& source_;
    const pack::ModelView& model_;
    Hierarchy& hierarchy_;
    Document& document_;
    std::vector<std::uint32_t> joint_of_binding_;
    std::map<Contents, std::uint32_t> meshes_;
};

}  // namespace

std::vector<MorphedNode> add_meshes(const ExportSource& source, std::span<const Piece> pieces, Hierarchy& hierarchy,
                                    Document& document) {
    return MeshWriter(source, hierarchy, document).write(pieces);
}

}  // namespace kiln::gltf
