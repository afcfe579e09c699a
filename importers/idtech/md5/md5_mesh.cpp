#include "importers/idtech/md5/md5_mesh.h"

#include "formats/base/input_limits.h"
#include "formats/base/strings.h"
#include "formats/scene/mesh_editing.h"
#include "importers/idtech/md5/md5_cursor.h"

namespace kiln::idtech {
namespace {

// Vertices may share weights, so a small file could otherwise ask for vertices times weights of them.
constexpr std::uint64_t most_uses_of_a_weight = 64;

struct Md5Vertex {
    std::uint32_t first_weight = 0;
    std::uint32_t weight_count = 0;
    std::size_t offset = 0;  // in the text
};

struct Md5Weight {
    std::uint32_t joint = 0;
    float bias = 0;
    Vec3 position{0};  // in model space
};

class Md5MeshReader {
public:
    Md5MeshReader(const TextFile& file, Vec3 offset, Diagnostics& diagnostics)
        : lexer_(file, md5_dialect), offset_(offset), diagnostics_(diagnostics) {}

    Md5Model read() {
        read_md5_header(lexer_);
        const Location counted_at = lexer_.here();
        const std::uint32_t joint_count = read_md5_count(lexer_, "numJoints", "joints", 12);
        check_limit(Limit::joints, joint_count, counted_at);
        const std::uint32_t mesh_count = read_md5_count(lexer_, "numMeshes", "meshes", 12);
        model_.scene.up = UpAxis::z;
        read_joints(joint_count);
        for (std::uint32_t mesh = 0; mesh < mesh_count; ++mesh) {
            expect_md5_item(lexer_, "mesh", mesh, mesh_count);
            read_mesh();
        }
        if (lexer_.peek().is("mesh")) {
            fail(lexer_.here(), "bad-count", "numMeshes is {}, but here is another mesh; correct the count",
                 mesh_count);
        }
        return std::move(model_);
    }

private:
    // Joints are stored in model space.
    void read_joints(std::uint32_t count) {
        std::vector<Md5Joint> joints;
        std::vector<Transform> stored;
        lexer_.expect("joints");
        lexer_.expect("{");
        for (std::uint32_t i = 0; i < count; ++i) {
            joints.push_back(read_md5_joint(lexer_, count));
            const Vec3 position = read_md5_vector(lexer_);
            stored.push_back({position, md5_rotation(read_md5_vector(lexer_))});
        }
        lexer_.expect("}");
        new_index_ = sort_md5_joints(joints, lexer_.file());
        binds_.resize(count);
        for (std::uint32_t i = 0; i < count; ++i) binds_[new_index_[i]] = stored[i];

        Skin& skin = model_.scene.skins.emplace_back();
        for (std::uint32_t i = 0; i < count; ++i) {
            Transform local{binds_[i].translation + offset_, binds_[i].rotation};
            const Quat undo = glm::conjugate(local.rotation);
            skin.inverse_binds.push_back(to_matrix({undo * -local.translation, undo}));
            if (const std::uint32_t parent = joints[i].parent; parent != no_index) {
                const Quat into_parent = glm::conjugate(binds_[parent].rotation);
                local = {into_parent * (binds_[i].translation - binds_[parent].translation),
                         into_parent * binds_[i].rotation};
            }
            skin.joints.push_back(append(model_.scene.nodes, {joints[i].name, joints[i].parent, to_matrix(local)}));
        }
    }

    void read_mesh() {
        lexer_.expect("{");
        Mesh mesh;
        if (lexer_.accept("name")) mesh.name = lexer_.name();
        lexer_.expect("shader");
        MaterialName material{.location = lexer_.here()};
        material.name = lexer_.name("the name of a material");
        const std::vector<Md5Vertex> vertices = read_vertices(mesh);
        read_triangles(mesh, vertices.size());
        place_points(mesh, vertices, read_weights());
        lexer_.expect("}");
        if (mesh.corners.empty()) return;

        mesh.uv_sets[0].indices = mesh.corners;
        weld_points(mesh);
        if (mesh.name.empty()) mesh.name = fmt::format("mesh{}", model_.scene.meshes.size());
        Node node{.name = mesh.name, .skin = 0};
        node.mesh = append(model_.scene.meshes, std::move(mesh));
        model_.scene.nodes.push_back(std::move(node));
        model_.materials.push_back(std::move(material));
    }

    std::uint32_t read_index(Md5Cursor& cursor, std::size_t count, std::string_view what) const {
        const std::size_t offset = cursor.offset();
        const std::uint32_t index = cursor.index();
        if (index >= count) {
            fail(lexer_.file().locate(offset), "bad-index", "there is no {} {}: only {} are declared", what, index,
                 count);
        }
        return index;
    }

    std::vector<Md5Vertex> read_vertices(Mesh& mesh) {
        const std::uint32_t count = read_md5_count(lexer_, "numverts", "vertices", 12);
        std::vector<Md5Vertex> vertices(count);
        std::vector<Vec2>& uvs = mesh.uv_sets.emplace_back().values;
        uvs.resize(count);
        Md5Cursor cursor(lexer_);
        for (std::uint32_t i = 0; i < count; ++i) {
            vertices[i].offset = cursor.offset();
            cursor.begin_item("vert", i, count);
            cursor.expect('(');
            uvs[i] = {cursor.real(), cursor.real()};
            cursor.expect(')');
            vertices[i].first_weight = cursor.index();
            vertices[i].weight_count = cursor.index();
        }
        cursor.sync();
        return vertices;
    }

    void read_triangles(Mesh& mesh, std::size_t vertex_count) {
        const std::uint32_t count = read_md5_count(lexer_, "numtris", "triangles", 10);
        mesh.corners.resize(std::size_t{3} * count);
        Md5Cursor cursor(lexer_);
        for (std::uint32_t i = 0; i < count; ++i) {
            cursor.begin_item("tri", i, count);
            // Front faces are clockwise in the file.
            for (const std::size_t corner : {0, 2, 1}) {
                mesh.corners[std::size_t{3} * i + corner] = read_index(cursor, vertex_count, "vertex");
            }
        }
        cursor.sync();
    }

    std::vector<Md5Weight> read_weights() {
        const std::uint32_t count = read_md5_count(lexer_, "numweights", "weights", 16);
        std::vector<Md5Weight> weights(count);
        Md5Cursor cursor(lexer_);
        for (std::uint32_t i = 0; i < count; ++i) {
            cursor.begin_item("weight", i, count);
            Md5Weight& weight = weights[i];
            weight.joint = new_index_[read_index(cursor, binds_.size(), "joint")];
            weight.bias = cursor.real();
            cursor.expect('(');
            const Vec3 from_joint{cursor.real(), cursor.real(), cursor.real()};
            cursor.expect(')');
            const Transform& bind = binds_[weight.joint];
            weight.position = bind.translation + bind.rotation * from_joint;
        }
        cursor.sync();
        return weights;
    }

    // As in the game, the biases place a point as they are, whatever their sum.
    void place_points(Mesh& mesh, std::span<const Md5Vertex> vertices, std::span<const Md5Weight> weights) {
        std::vector<Influence>& influences = mesh.weights.influences;
        influences.reserve(weights.size());
        mesh.points.reserve(vertices.size());
        std::uint64_t uses = 0;
        for (const Md5Vertex& vertex : vertices) {
            const auto here = [&] { return lexer_.file().locate(vertex.offset); };
            if (std::uint64_t{vertex.first_weight} + vertex.weight_count > weights.size()) {
                fail(here(), "bad-index", "this vertex takes {} from number {} on, but only {} are declared",
                     counted(vertex.weight_count, "weight"), vertex.first_weight, weights.size());
            }
            if ((uses += vertex.weight_count) > most_uses_of_a_weight * (vertices.size() + weights.size())) {
                fail(here(), "bad-count", "the vertices use the same weights over and over; the file is damaged");
            }
            if (vertex.weight_count == 0) {
                diagnostics_.warn(here(), "no-weights", "this vertex has no weights; putting it at the origin");
            }
            Vec3 point(0);
            for (const Md5Weight& weight : weights.subspan(vertex.first_weight, vertex.weight_count)) {
                point += weight.bias * weight.position;
                if (weight.bias > 0) influences.push_back({weight.joint, weight.bias});
                if (weight.bias < 0) {
                    diagnostics_.warn(here(), "negative-weight",
                                      "this vertex has a negative weight; it places the vertex but will not move it");
                }
            }
            mesh.points.push_back(point + offset_);
            mesh.weights.ends.push_back(static_cast<std::uint32_t>(influences.size()));
        }
    }

    Lexer lexer_;
    Vec3 offset_;
    Diagnostics& diagnostics_;
    Md5Model model_;
    std::vector<std::uint32_t> new_index_;  // of each joint as the file numbers them
    std::vector<Transform> binds_;          // of each joint, in model space and without the offset
};

}  // namespace

Md5Model read_md5_mesh(const TextFile& file, Vec3 offset, Diagnostics& diagnostics) {
    return Md5MeshReader(file, offset, diagnostics).read();
}

}  // namespace kiln::idtech
