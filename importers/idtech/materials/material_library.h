#pragma once

#include <map>

#include "importers/idtech/game/doom_skin.h"
#include "importers/idtech/game/game_files.h"

namespace kiln::idtech {

// Whose scripts and habits come first. Both engines, and their heirs, load the other's models too.
enum class HomeEngine : std::uint8_t { doom, quake };

// Empty if no script declares the name.
std::optional<Material> load_declared_material(GameFiles& game, std::string_view name, HomeEngine engine);

// The materials of one model by name, each loaded once.
class MaterialLibrary {
public:
    MaterialLibrary(GameFiles& game, HomeEngine engine) : game_(game), engine_(engine) {}

    // The declared material, else the image of that name, else a magenta stand-in and a warning.
    const Material& get(const MaterialName& name);
    // Whether that material draws nothing. Unlike get(), it warns about nothing.
    bool is_hidden(const MaterialName& name);

private:
    Material load(const MaterialName& name);

    GameFiles& game_;
    HomeEngine engine_;
    std::map<std::string, Material> loaded_;
};

// One set of materials for a model.
struct Look {
    std::string name;
    std::vector<MaterialName> meshes;  // for each mesh of the scene
};

// Gives each mesh its material in `worn`, and makes each of `variants` a variant of the scene.
void dress_scene(Scene& scene, MaterialLibrary& library, const Look& worn, std::span<const Look> variants);

}  // namespace kiln::idtech
