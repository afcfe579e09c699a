#include "cli/settings/setting.h"

namespace kiln {

void declare_mesh_settings(SettingList& list) {
    const auto option = [](auto member) { return field(&CookSettings::model, member); };
    list.add("Meshes", Affects::models,
             {
                 choice_setting("up", "Which axis is up in the source; packs are always Y-up",
                                option(&ModelOptions::up), {"auto", "y", "z"}),
                 number_setting("scale", "S", "Multiply the model's size", option(&ModelOptions::scale), 1e-9, 1e9),
                 flag_setting("flip-v", "Turn texture coordinates upside down", option(&ModelOptions::flip_v)),
             });
}

}  // namespace kiln
