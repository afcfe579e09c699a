#include <fmt/format.h>

#include <algorithm>

#include "formats/base/portable_math.h"
#include "formats/base/strings.h"
#include "formats/export/pieces.h"
#include "formats/export/textures.h"
#include "player/runtime/skinning.h"

namespace kiln::exporting {
namespace {

class TextWriter {
public:
    template <class... Arguments>
    void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        fmt::vformat_to(fmt::appender(text_), format, fmt::make_format_args(arguments...));
    }
    Bytes take() const { return {text_.begin(), text_.end()}; }

private:
    fmt::memory_buffer text_;
};

// Unique, on one line, and with nothing that a reader would take for a comment or a continuation.
class ObjNames {
public:
    std::string make(std::string_view name, std::string_view kind, std::size_t number) {
        std::string safe = printable(trim(name));
        std::ranges::replace_if(safe, [](char c) { return c == '#' || c == '\\'; }, '_');
        if (safe.empty()) safe = kind;
        while (!taken_.insert(safe).second) safe += fmt::format(".{}", number);
        return safe;
    }

private:
    std::set<std::string> taken_;
};

std::string_view map_keyword(TextureRole role) {
    switch (role) {
        case TextureRole::base_color: return "map_Kd";
        case TextureRole::normal: return "norm";
        case TextureRole::specular: return "map_Ks";
        case TextureRole::gloss: return "map_Ns";
        case TextureRole::emissive: return "map_Ke";
        case TextureRole::opacity: return "map_d";
        case TextureRole::roughness: return "map_Pr";
        case TextureRole::metallic: return "map_Pm";
        default: return "";
    }
}

void write_map(TextWriter& out, const ExportSource& source, const pack::TextureUse& slot, TextureFiles& textures,
               Diagnostics& diagnostics) {
    const bool is_sphere = slot.role == TextureRole::environment && slot.mapping == Mapping::sphere;
    const std::string_view keyword = is_sphere ? "refl -type sphere" : map_keyword(slot.role);
    if (keyword.empty() || slot.uv_set != 0) return diagnostics.dropped({}, "light, occlusion and cube maps in OBJ");
    const auto& [scale_u, shear_u, offset_u, shear_v, scale_v, offset_v] = slot.uv_transform;
    const bool is_turned = shear_u != 0 || shear_v != 0;
    if (is_turned) diagnostics.dropped({}, "texture transforms that turn or shear in OBJ");
    out.add("{}", keyword);
    if (!is_turned && (scale_u != 1 || scale_v != 1)) out.add(" -s {} {} 1", scale_u, scale_v);
    if (!is_turned && (offset_u != 0 || scale_v + offset_v != 1))
        out.add(" -o {} {} 0", offset_u, 1 - scale_v - offset_v);
    if (slot.role == TextureRole::normal && slot.strength != 1) out.add(" -bm {}", slot.strength);
    if (open_texture_of(source, slot).info.wrap_u == Wrap::clamp) out.add(" -clamp on");
    out.add(" {}\n", textures.name_of(slot));
}

Bytes write_library(const ExportSource& source, const std::vector<std::string>& names, TextureFiles& textures,
                    Diagnostics& diagnostics) {
    const pack::MaterialTables& tables = source.model.shading;
    TextWriter out;
    const auto write_color = [&](std::string_view keyword, std::span<const float> linear) {
        out.add("{} {:.5g} {:.5g} {:.5g}\n", keyword, portable::linear_to_srgb(linear[0]),
                portable::linear_to_srgb(linear[1]), portable::linear_to_srgb(linear[2]));
    };
    for (std::size_t i = 0; i < tables.materials.size(); ++i) {
        const pack::Material& material = tables.materials[i];
        out.add("{}newmtl {}\n", i == 0 ? "" : "\n", names[i]);
        write_color("Kd", material.base_color);
        write_color("Ks", material.specular);
        write_color("Ke", material.emissive);
        out.add("Ns {}\nd {}\nillum 2\n", material.shininess, material.hidden != 0 ? 0 : material.base_color[3]);
        if (material.metallic_roughness != 0) out.add("Pr {}\nPm {}\n", material.roughness, material.metallic);
        for (const pack::TextureUse& slot : pack::slice(tables.texture_uses, material.slots))
            write_map(out, source, slot, textures, diagnostics);
        if (material.layers.count != 0) diagnostics.dropped({}, "the layers of materials in OBJ");
    }
    return out.take();
}

class ObjGeometryWriter {
public:
    explicit ObjGeometryWriter(const ExportSource& source) : source_(source), model_(source.model) {
        std::vector<pack::Affine> world;
        runtime::world_matrices(model_, runtime::rest_pose(model_), world);
        runtime::palette_matrices(model_, world, palette_);
    }

    Bytes write(std::string_view library, const std::vector<std::string>& materials) {
        std::vector<Piece> pieces = split_into_pieces(source_);
        std::ranges::stable_sort(pieces, {}, [&](const Piece& piece) { return node_of(piece); });
        out_.add("mtllib {}\n", library);
        ObjNames names;
        for (const Piece& piece : pieces) {
            const std::uint32_t node = node_of(piece);
            if (&piece == pieces.data() || node != node_of(*(&piece - 1))) {
                out_.add("o {}\n", names.make(node == pack::none ? source_.stem : model_.text(model_.nodes[node].name),
                                              "part", node));
            }
            out_.add("usemtl {}\n", materials[piece.draw->material]);
            write_piece(piece);
        }
        return out_.take();
    }

private:
    std::uint32_t node_of(const Piece& piece) const {
        return piece.binding == pack::none ? pack::none : model_.bindings[piece.binding].node;
    }

    void write_piece(const Piece& piece) {
        const runtime::DrawSkinner pose(model_, *piece.mesh, *piece.draw,
                                        {.palette = palette_, .detail = {source_.level}, .instance = piece.instance});
        const pack::VertexAttribute* uv = piece.mesh->find(pack::Semantic::uv0);
        const pack::VertexAttribute* color = piece.mesh->find(pack::Semantic::color);
        const bool has_normals = piece.mesh->find(pack::Semantic::normal) != nullptr;
        for (const std::uint32_t vertex : piece.geometry->vertices) {
            const runtime::PosedVertex posed = pose(vertex);
            out_.add("v {}", fmt::join(posed.position, " "));
            if (color) {
                const pack::Float4 rgba = model_.read(*color, vertex);
                out_.add(" {:.4g}", fmt::join(std::span(rgba).first(rgba[3] < 1 ? 4 : 3), " "));
            }
            if (uv) out_.add("\nvt {} {}", model_.read(*uv, vertex)[0], 1 - model_.read(*uv, vertex)[1]);
            if (has_normals) out_.add("\nvn {:.5g}", fmt::join(posed.normal, " "));
            out_.add("\n");
        }
        const bool mirrored =
            piece.draw->influences == 0 && runtime::mirrors(palette_[piece.draw->palette.first + piece.instance]);
        const std::vector<std::uint32_t>& triangles = piece.geometry->triangles;
        for (std::size_t first = 0; first < triangles.size(); first += 3) {
            out_.add("f");
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const std::size_t index = triangles[first + (mirrored ? 2 - corner : corner)];
                out_.add(" {}", points_ + index);
                if (uv) out_.add("/{}", uvs_ + index);
                if (has_normals) out_.add("{}/{}", uv ? "" : "/", normals_ + index);
            }
            out_.add("\n");
        }
        const std::size_t count = piece.geometry->vertices.size();
        points_ += count;
        uvs_ += uv ? count : 0;
        normals_ += has_normals ? count : 0;
    }

    const ExportSource& source_;
    const pack::ModelView& model_;
    std::vector<pack::Affine> palette_;
    TextWriter out_;
    // The number of the next of each.
    std::size_t points_ = 1;
    std::size_t uvs_ = 1;
    std::size_t normals_ = 1;
};

}  // namespace
}  // namespace kiln::exporting

namespace kiln {

std::vector<ExportedFile> export_obj(const ExportSource& source, Diagnostics& diagnostics) {
    using namespace exporting;
    ObjNames unique;
    std::vector<std::string> materials;
    for (const pack::Material& material : source.model.shading.materials) {
        materials.push_back(unique.make(source.model.text(material.name), "material", materials.size()));
    }
    diagnostics.dropped({}, "clips in OBJ", source.model.animation.clips.size());
    const std::string library = fmt::format("{}.mtl", safe_file_name(source.stem));
    TextureFiles textures(source);
    std::vector<ExportedFile> files;
    files.push_back({fmt::format("{}.obj", source.stem), ObjGeometryWriter(source).write(library, materials)});
    files.push_back({library, write_library(source, materials, textures, diagnostics)});
    textures.move_to(files);
    return files;
}

}  // namespace kiln
