#include "importers/idtech/materials/material_library.h"

#include <numeric>

#include "formats/base/strings.h"
#include "importers/idtech/materials/doom_material.h"
#include "importers/idtech/materials/quake_shader.h"

namespace kiln::idtech {
namespace {

const Declaration* find_material_declaration(GameFiles& game, std::string_view name, HomeEngine engine) {
    const auto as_material = [&](const std::string& path) {
        return game.find_declaration(DeclarationKind::material, path);
    };
    const auto as_shader = [&](const std::string& path) {
        const Declaration* shader = game.find_declaration(DeclarationKind::shader, stem_key(path));
        return shader ? shader : game.find_declaration(DeclarationKind::shader, path);
    };
    for (const std::string& path : game_path_spellings(name)) {
        const Declaration* found = engine == HomeEngine::doom ? as_material(path) : as_shader(path);
        if (!found) found = engine == HomeEngine::doom ? as_shader(path) : as_material(path);
        if (found) return found;
    }
    return nullptr;
}

ScriptedMaterial parse_material(const Declaration& declaration, GameFiles& game) {
    return declaration.kind() == DeclarationKind::shader ? parse_quake_shader(declaration, game.diagnostics())
                                                         : parse_doom_material(declaration, game);
}

// Loose models seldom come with the stock scripts that declare these.
bool is_stock_invisible(std::string_view name) {
    const std::string key = stem_key(name);
    return key.starts_with("textures/common/") || key == "shadow" || key == "nodraw" || key == "*off";
}

}  // namespace

std::optional<Material> load_declared_material(GameFiles& game, std::string_view name, HomeEngine engine) {
    const Declaration* declaration = find_material_declaration(game, name, engine);
    if (!declaration) return std::nullopt;
    return assemble_material(parse_material(*declaration, game), game);
}

const Material& MaterialLibrary::get(const MaterialName& name) {
    const std::string key = name_key(name.name);
    const auto known = loaded_.find(key);
    return known != loaded_.end() ? known->second : loaded_.emplace(key, load(name)).first->second;
}

bool MaterialLibrary::is_hidden(const MaterialName& name) {
    Diagnostics unheard;
    ImportContext& context = game_.context();
    ImportContext quiet(context.run, context.files, unheard, context.options, context.path);
    GameFiles game(quiet);
    const Declaration* declaration = find_material_declaration(game, name.name, engine_);
    if (!declaration) return is_stock_invisible(name.name) && !game.find_image(name.name, name.location);
    const ScriptedMaterial script = parse_material(*declaration, game);
    return script.stages.empty() && !script.faulty;
}

Material MaterialLibrary::load(const MaterialName& name) {
    if (trim(name.name).empty()) {
        game_.diagnostics().warn(name.location, "no-material", "this surface names no material; drawing it plain grey");
        return {.name = "unnamed", .alpha_mode = AlphaMode::opaque, .base_color = {0.7F, 0.7F, 0.7F, 1}};
    }
    if (std::optional<Material> declared = load_declared_material(game_, name.name, engine_)) return *declared;

    Material material{.name = name.name};
    // Doom 3 blends an undeclared image by its alpha, and Quake 3 does not.
    if (engine_ == HomeEngine::quake) material.alpha_mode = AlphaMode::opaque;
    if (const std::optional<std::string> image = game_.find_image(name.name, name.location)) {
        material.slots.push_back({.image = file_image(*image)});
    } else if (is_stock_invisible(name.name)) {
        material.hidden = true;
    } else {
        game_.diagnostics().warn(name.location, "missing-texture",
                                 "no script declares the material '{}', and there is no image of that name in {} "
                                 "(--root adds a game folder or archive); using a magenta checker",
                                 name.name, game_.context().resolver.searched_folders(name.location));
        material.slots.push_back({.image = missing_image(name.name)});
    }
    return material;
}

void dress_scene(Scene& scene, MaterialLibrary& library, const Look& worn, std::span<const Look> variants) {
    // A variant swaps materials and not meshes, so two meshes can share a material only if every look agrees on them.
    std::map<std::vector<const Material*>, std::uint32_t> shared;
    std::vector<std::vector<const Material*>> outfits;  // for each material of a face: itself, then each variant's
    std::map<const Material*, std::uint32_t> index_of;
    for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        std::vector<const Material*> outfit{&library.get(worn.meshes[mesh])};
        for (const Look& look : variants) outfit.push_back(&library.get(look.meshes[mesh]));
        const auto [entry, is_new] = shared.try_emplace(outfit, static_cast<std::uint32_t>(scene.materials.size()));
        if (is_new) {
            index_of.try_emplace(outfit[0], append(scene.materials, *outfit[0]));
            outfits.push_back(std::move(outfit));
        }
        scene.meshes[mesh].face_materials.assign(scene.meshes[mesh].face_count(), entry->second);
    }
    for (std::size_t look = 0; look < variants.size(); ++look) {
        MaterialVariant& variant = scene.variants.emplace_back(MaterialVariant{.name = variants[look].name});
        for (const std::vector<const Material*>& outfit : outfits) {
            const Material* material = outfit[look + 1];
            if (!index_of.contains(material)) index_of[material] = append(scene.materials, *material);
            variant.materials.push_back(index_of[material]);
        }
    }
    for (MaterialVariant& variant : scene.variants) {
        variant.materials.resize(scene.materials.size());
        const auto unworn = std::span(variant.materials).subspan(outfits.size());
        std::iota(unworn.begin(), unworn.end(), static_cast<std::uint32_t>(outfits.size()));
    }
}

}  // namespace kiln::idtech
