#include "importers/idtech/declared_material.h"

#include "importers/idtech/materials/material_library.h"

namespace kiln {

std::optional<Material> find_declared_material(ImportContext& context, std::string_view name,
                                               const Location& named_at) {
    idtech::GameFiles game(context);
    std::optional<Material> material = idtech::load_declared_material(game, name, idtech::HomeEngine::doom);
    if (material) context.diagnostics.note(named_at, "declared-material", "a script declares '{}'", name);
    return material;
}

std::optional<std::string> look_for_game_image(ImportContext& context, std::string_view name,
                                               const Location& named_at) {
    return idtech::GameFiles(context).find_image(name, named_at);
}

}  // namespace kiln
