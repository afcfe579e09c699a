#include "importers/assimp/3ds/materials_3ds.h"

#include <algorithm>
#include <map>
#include <set>

#include "formats/base/byte_writer.h"
#include "formats/base/name_folding.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "importers/assimp/3ds/chunks.h"
#include "importers/assimp/client.h"
#include "importers/image/read_image.h"

namespace kiln::three_ds {
namespace {

// Adds a chunk whose contents `fill` writes.
template <class Fill>
void write_chunk(ByteWriter& out, ChunkId id, Fill fill) {
    const std::size_t start = out.size();
    out.record(id);
    out.u32(0);
    fill();
    out.overwrite(start + sizeof id, static_cast<std::uint32_t>(out.size() - start));
}

// Assimp refuses a file with no faces.
void write_one_triangle(ByteWriter& out) {
    write_chunk(out, ChunkId::vertices, [&] {
        out.u16(3);
        out.record(Mat3(1));
    });
    write_chunk(out, ChunkId::faces, [&] { out.record(std::array<std::uint16_t, 5>{1, 0, 1, 2, 0}); });
}

// A 3DS file of just these materials, for Assimp.
Blob material_library(const std::vector<const StoredMaterial*>& materials) {
    ByteWriter out;
    write_chunk(out, ChunkId::main, [&] {
        write_chunk(out, ChunkId::editor, [&] {
            for (const StoredMaterial* material : materials) {
                write_chunk(out, ChunkId::material, [&] { out.bytes(material->chunk); });
            }
            write_chunk(out, ChunkId::object, [&] {
                out.u16('a');  // a name and its NUL
                write_chunk(out, ChunkId::mesh, [&] { write_one_triangle(out); });
            });
        });
    });
    return Blob::own(out.take());
}

// How the full name starts, if `name` may have been cut to 8.3 form by an exporter or, with a tilde, by Windows.
std::optional<std::string> start_of_full_name(const std::string& name) {
    const std::string stem(file_stem(tidy_file_name(name)));
    if (std::ranges::count_if(stem, [](char c) { return (c & 0xC0) != 0x80; }) != 8) return std::nullopt;
    return stem[stem.size() - 2] == '~' && is_digit(stem.back()) ? stem.substr(0, stem.size() - 2) : stem;
}

std::vector<std::string> images_starting_with(const std::string& start, ImportContext& context) {
    const std::string home = parent_folder(context.path);
    std::vector<std::string> folders = context.resolver.roots();
    folders.push_back(home);
    for (const char* near : {"textures", "maps", "images", "../textures", "../maps", "../images"}) {
        if (const auto folder = context.files.find_folder(home, near)) folders.push_back(*folder);
    }
    // The glob only narrows what the job depends on, so it stops at the first character that it might misread.
    const auto plain = [](char c) { return is_digit(c) || c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z'); };
    const std::string glob = std::string(start.begin(), std::ranges::find_if_not(start, plain)) + "*";
    std::set<std::string> found;
    for (const std::string& folder : folders) {
        for (const FolderEntry& entry : context.files.list(folder, glob)) {
            if (!entry.is_folder && std::ranges::count(image_extensions, file_extension(entry.name)) != 0 &&
                fold_name(entry.name).starts_with(fold_name(start))) {
                found.insert(join_path(folder, entry.name));
            }
        }
    }
    return {found.begin(), found.end()};
}

ImageExpression find_short_named_image(const std::string& name, TextureRole role, const Location& named_at,
                                       ImportContext& context) {
    if (std::optional<std::string> found = context.look_for_image(name, named_at)) return file_image(std::move(*found));
    const std::optional<std::string> start = start_of_full_name(name);
    const std::vector<std::string> images = start ? images_starting_with(*start, context) : std::vector<std::string>();
    if (images.size() == 1) {
        context.diagnostics.warn(
            named_at, "short-texture-name",
            "no image '{}', a name that may be cut to 8.3 form; using '{}', the one that starts so", name, images[0]);
        return file_image(images[0]);
    }
    if (images.size() > 1) {
        context.diagnostics.warn(named_at, "short-texture-name",
                                 "'{}' may be short for any of '{}'; give the right one that name", name,
                                 join(images, "', '"));
    }
    return context.report_missing_image(name, role, named_at);
}

class MaterialList {
public:
    MaterialList(const File& file, ImportContext& context) : context_(context) {
        for (const StoredMaterial& material : file.materials) {
            stored_.try_emplace(material.name, &material);
            stored_by_folded_name_.try_emplace(fold_name(material.name), &material);
        }
    }

    std::uint32_t index_of(const FaceGroup& group) {
        const StoredMaterial* stored = find_stored(group.material);
        const auto [entry, is_new] = indices_.try_emplace(stored ? stored->name : group.material, no_index);
        if (!is_new) return entry->second;
        if (stored) {
            to_read_.push_back(stored);
        } else {
            context_.diagnostics.warn(group.location, "missing-material", "no material '{}'; using plain gray",
                                      group.material);
        }
        return entry->second = add_plain(entry->first);
    }

    std::uint32_t default_index() {
        if (default_ == no_index) default_ = add_plain("default");
        return default_;
    }

    std::vector<Material> read() {
        if (to_read_.empty()) return materials_;
        const Scene library = assimp::read_in_worker(context_, assimp::Format::three_ds, material_library(to_read_));
        for (std::size_t i = 0; i < to_read_.size(); ++i) {
            const StoredMaterial& stored = *to_read_[i];
            if (i >= library.materials.size()) fail(stored.location, "bad-chunk", "this material is damaged");
            Material& material = materials_[indices_.at(stored.name)] = library.materials[i];
            material.name = stored.name;
            assimp::find_images(material, [&](const std::string& name, TextureRole role) {
                return find_short_named_image(name, role, stored.location, context_);
            });
        }
        return materials_;
    }

private:
    const StoredMaterial* find_stored(const std::string& name) const {
        if (const auto exact = stored_.find(name); exact != stored_.end()) return exact->second;
        const auto folded = stored_by_folded_name_.find(fold_name(name));
        return folded == stored_by_folded_name_.end() ? nullptr : folded->second;
    }

    std::uint32_t add_plain(std::string name) {
        return append(materials_, {.name = std::move(name), .base_color = Vec4(Vec3(0.8F), 1)});
    }

    ImportContext& context_;
    std::map<std::string, const StoredMaterial*> stored_;
    std::map<std::string, const StoredMaterial*> stored_by_folded_name_;
    std::map<std::string, std::uint32_t> indices_;
    std::vector<const StoredMaterial*> to_read_;
    std::vector<Material> materials_;
    std::uint32_t default_ = no_index;
};

}  // namespace

std::vector<Material> assign_materials(File& file, ImportContext& context) {
    MaterialList list(file, context);
    for (Object& object : file.objects) {
        std::vector<std::uint32_t>& materials = object.mesh.face_materials;
        materials.assign(object.mesh.face_count(), no_index);
        for (const FaceGroup& group : object.groups) {
            if (group.faces.empty()) continue;
            const std::uint32_t index = list.index_of(group);
            for (const std::uint16_t face : group.faces) materials[face] = index;
        }
        for (std::uint32_t& material : materials) {
            if (material == no_index) material = list.default_index();
        }
    }
    return list.read();
}

}  // namespace kiln::three_ds
