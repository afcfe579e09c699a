#include "importers/ase/parse_mesh.h"

#include <algorithm>
#include <cmath>

#include "formats/base/strings.h"
#include "importers/common/numbers.h"

namespace kiln::ase {
namespace {

// Each entry carries its own number. They are obeyed if they name every place once, and otherwise ignored, as the
// games do.
template <class Entry>
class NumberedList {
public:
    void add(std::uint32_t number, Entry entry) {
        numbers_.push_back(number);
        entries_.push_back(std::move(entry));
    }

    std::vector<Entry> take() {
        if (std::ranges::is_sorted(numbers_)) return std::move(entries_);
        std::vector<Entry> placed(entries_.size());
        std::vector<bool> filled(entries_.size());
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            if (numbers_[i] >= placed.size() || filled[numbers_[i]]) return std::move(entries_);
            filled[numbers_[i]] = true;
            placed[numbers_[i]] = entries_[i];
        }
        return placed;
    }

    Entry* last() { return entries_.empty() ? nullptr : &entries_.back(); }

private:
    std::vector<std::uint32_t> numbers_;
    std::vector<Entry> entries_;
};

struct Face {
    std::array<std::uint32_t, 3> corners{};
    std::uint32_t smoothing = 0;
    std::uint32_t material = 0;
    std::size_t offset = 0;
};

template <class Value>
struct IndexedList {
    NumberedList<Value> values;
    NumberedList<Face> faces;
};

class MeshParser {
public:
    explicit MeshParser(StatementReader& in) : in_(in) {}

    MeshBlock parse() {
        in_.block([&](const Token& keyword) { statement(keyword); });
        Mesh& mesh = result_.mesh;
        mesh.points = geometry_.values.take();
        const std::vector<Face> faces = geometry_.faces.take();
        mesh.corners = checked_corners(faces, mesh.points.size(), "vertex");
        for (const Face& face : faces) {
            mesh.face_materials.push_back(face.material);
            mesh.face_smoothing.push_back(face.smoothing);
        }
        for (auto& [channel, list] : uvs_) {
            Attribute<Vec2> uvs = attribute(list, "texture vertex");
            if (!uvs.empty()) mesh.uv_sets.push_back(std::move(uvs));
        }
        mesh.colors = attribute(colors_, "colour");
        finish_weights();
        return std::move(result_);
    }

private:
    void statement(const Token& keyword) {
        if (keyword.is("*TIMEVALUE")) {
            result_.tick = in_.integer();
        } else if (keyword.is("*MESH_VERTEX_LIST")) {
            list("*MESH_VERTEX", geometry_.values, [&] { return in_.vector(); });
        } else if (keyword.is("*MESH_FACE_LIST")) {
            in_.block([&](const Token& inner) { face_statement(inner); });
        } else if (keyword.is("*MESH_CVERTLIST")) {
            list("*MESH_VERTCOL", colors_.values, [&] { return Vec4(glm::clamp(in_.vector(), 0.0F, 1.0F), 1); });
        } else if (keyword.is("*MESH_CFACELIST")) {
            list("*MESH_CFACE", colors_.faces, [&] { return corners(); });
        } else if (keyword.is("*MESH_NORMALS")) {
            in_.block([&](const Token& inner) { normal_statement(inner); });
        } else if (keyword.is("*MESH_MAPPINGCHANNEL")) {
            const std::uint32_t channel = std::max(in_.index(), 2U);
            in_.block([&](const Token& inner) { uv_statement(inner, channel); });
        } else if (keyword.is("*MESH_WEIGHTS")) {
            in_.block([&](const Token& inner) { weight_statement(inner); });
        } else {
            uv_statement(keyword, 1);
        }
    }

    template <class Entry, class Read>
    void list(std::string_view entry_keyword, NumberedList<Entry>& entries, Read read) {
        in_.block([&](const Token& keyword) {
            if (!keyword.is(entry_keyword)) return;
            const std::uint32_t number = in_.index();
            in_.accept(":");
            entries.add(number, read());
        });
    }

    void uv_statement(const Token& keyword, std::uint32_t channel) {
        if (keyword.is("*MESH_TVERTLIST")) {
            list("*MESH_TVERT", uvs_[channel].values, [&] {
                const float u = lenient_real("a texture coordinate is not a finite number; using 0");
                return Vec2(u, 1 - lenient_real("a texture coordinate is not a finite number; using 0"));
            });
        } else if (keyword.is("*MESH_TFACELIST")) {
            list("*MESH_TFACE", uvs_[channel].faces, [&] { return corners(); });
        } else if (starts_with_ignoring_case(keyword.text, "*MESH_NUM") && in_.at_value()) {
            in_.count("entries");  // only a hint, but an impossible one means damage
        }
    }

    float lenient_real(std::string_view warning, bool* repaired = nullptr) {
        const Token token = in_.peek();
        const float value = in_.real_or_not_finite();
        if (std::isfinite(value)) return value;
        in_.diagnostics.warn(in_.locate(token), "bad-number", "{}", warning);
        if (repaired) *repaired = true;
        return 0;
    }

    // "a b c", or "A: a B: b C: c".
    Face corners() {
        Face face{.offset = in_.peek().offset};
        for (std::size_t i = 0; i < 3; ++i) {
            if (in_.accept(std::string_view("ABC").substr(i, 1))) in_.accept(":");
            face.corners[i] = in_.index();
        }
        return face;
    }

    void face_statement(const Token& keyword) {
        Face* last = geometry_.faces.last();
        if (keyword.is("*MESH_FACE")) {
            const std::uint32_t number = in_.index();
            in_.accept(":");
            geometry_.faces.add(number, corners());
        } else if (last && keyword.is("*MESH_SMOOTHING")) {
            while (in_.at_value()) last->smoothing |= smoothing_mask(in_.next());
        } else if (last && keyword.is("*MESH_MTLID") && in_.at_value()) {
            last->material = static_cast<std::uint32_t>(std::max<std::int64_t>(in_.integer(), 0));
        }
    }

    // "1,3" or "32,". Some exporters number groups past 32, which then share bits.
    std::uint32_t smoothing_mask(const Token& token) const {
        std::uint32_t mask = 0;
        for (std::string_view rest = token.text; !rest.empty();) {
            const std::string_view word = rest.substr(0, rest.find(','));
            rest.remove_prefix(std::min(rest.size(), word.size() + 1));
            const std::optional<std::int64_t> group = word.empty() ? 0 : parse_integer(word);
            if (!group)
                fail(in_.locate(token), "syntax", "expected smoothing groups but found '{}'", excerpt(token.text));
            if (*group > 0) mask |= 1U << ((*group - 1) % 32);
        }
        return mask;
    }

    // Max follows each face's normal with its three corners'. Q3Map2 lists every face, then every vertex.
    void normal_statement(const Token& keyword) {
        if (keyword.is("*MESH_FACENORMAL")) {
            const std::uint32_t face = in_.index();
            normal_face_ = result_.normals.empty() && face_normals_++ > 0 ? no_index : face;
        } else if (keyword.is("*MESH_VERTEXNORMAL")) {
            StoredNormal stored{normal_face_, in_.index()};
            bool repaired = false;
            for (int i = 0; i < 3; ++i)
                stored.normal[i] = lenient_real("a normal is not a finite number; made anew", &repaired);
            if (repaired) stored.normal = Vec3(0);
            result_.normals.push_back(stored);
        }
    }

    void weight_statement(const Token& keyword) {
        if (keyword.is("*MESH_BONE_LIST")) {
            list("*MESH_BONE_NAME", bones_, [&] { return in_.name(); });
        } else if (keyword.is("*MESH_BONE_VERTEX_LIST")) {
            weights_offset_ = keyword.offset;
            list("*MESH_BONE_VERTEX", weights_, [&] { return influences(); });
        }
    }

    std::vector<Influence> influences() {
        in_.vector();
        std::vector<Influence> pairs;
        while (in_.at_value()) {
            const std::int64_t bone = in_.integer();
            const float weight = in_.real();
            if (bone >= 0 && weight > 0)
                pairs.push_back({static_cast<std::uint32_t>(std::min<std::int64_t>(bone, no_index)), weight});
        }
        return pairs;
    }

    void finish_weights() {
        result_.bones = bones_.take();
        std::vector<std::vector<Influence>> by_point = weights_.take();
        if (by_point.empty()) return;
        by_point.resize(result_.mesh.points.size());
        SkinWeights& weights = result_.mesh.weights;
        for (const std::vector<Influence>& pairs : by_point) {
            for (const Influence influence : pairs) {
                if (influence.joint >= result_.bones.size()) {
                    fail(in_.file().locate(weights_offset_), "bad-index",
                         "a weight names bone {}, and the mesh lists {}", influence.joint, result_.bones.size());
                }
                weights.influences.push_back(influence);
            }
            weights.ends.push_back(static_cast<std::uint32_t>(weights.influences.size()));
        }
    }

    std::vector<std::uint32_t> checked_corners(const std::vector<Face>& faces, std::size_t count,
                                               std::string_view what) const {
        std::vector<std::uint32_t> indices;
        indices.reserve(3 * faces.size());
        for (const Face& face : faces) {
            for (const std::uint32_t index : face.corners) {
                if (index >= count) {
                    fail(in_.file().locate(face.offset), "bad-index", "this face names {} {}, and the mesh has {}",
                         what, index, count);
                }
                indices.push_back(index);
            }
        }
        return indices;
    }

    template <class Value>
    Attribute<Value> attribute(IndexedList<Value>& stored, std::string_view what) const {
        const Mesh& mesh = result_.mesh;
        Attribute<Value> result{stored.values.take()};
        if (result.values.empty()) return {};
        result.indices = checked_corners(stored.faces.take(), result.values.size(), what);
        if (result.indices.empty() && result.values.size() == mesh.points.size()) result.indices = mesh.corners;
        if (result.indices.size() != mesh.corners.size()) {
            in_.diagnostics.warn(
                in_.here(), "bad-count",
                "the mesh that ends here does not list a {} for each corner; those past the list get none", what);
            result.indices.resize(mesh.corners.size(), no_index);
        }
        return result;
    }

    StatementReader& in_;
    MeshBlock result_;
    IndexedList<Vec3> geometry_;
    std::map<std::uint32_t, IndexedList<Vec2>> uvs_;
    IndexedList<Vec4> colors_;
    std::uint32_t normal_face_ = no_index;
    std::size_t face_normals_ = 0;
    NumberedList<std::string> bones_;
    NumberedList<std::vector<Influence>> weights_;
    std::size_t weights_offset_ = 0;
};

}  // namespace

MeshBlock parse_mesh(StatementReader& in) {
    return MeshParser(in).parse();
}

void parse_soft_skins(StatementReader& in, std::vector<Object>& objects) {
    std::map<std::string, MeshBlock*> meshes;
    for (Object& object : objects) {
        if (object.still) meshes.try_emplace(object.name, &*object.still);
    }
    for (in.expect("{"); !in.accept("}");) {
        const Location at = in.here();
        const std::string name = in.name("the name of a mesh");
        const std::uint32_t point_count = in.count("vertices");
        const auto owner = meshes.find(name);
        if (owner == meshes.end() || owner->second->mesh.points.size() != point_count) {
            fail(at, "bad-count", "these weights are for a mesh '{}' of {} vertices, and there is none", name,
                 point_count);
        }
        SkinWeights weights;
        std::vector<std::string> bones;
        std::map<std::string, std::uint32_t> bone_numbers;
        while (weights.ends.size() < point_count) {
            for (std::uint32_t left = in.count("weights"); left > 0; --left) {
                const auto [bone, is_new] = bone_numbers.try_emplace(in.name("the name of a bone"), bones.size());
                if (is_new) bones.push_back(bone->first);
                weights.influences.push_back({bone->second, std::max(in.real(), 0.0F)});
            }
            weights.ends.push_back(static_cast<std::uint32_t>(weights.influences.size()));
        }
        owner->second->mesh.weights = std::move(weights);
        owner->second->bones = std::move(bones);
    }
}

}  // namespace kiln::ase
