#include "cli/settings/setting.h"

namespace kiln {

void declare_texture_settings(SettingList& list) {
    const auto option = [](auto member) { return field(&CookSettings::texture, member); };
    list.add("Textures", Affects::textures,
             {
                 flag_setting("mips", "Keep only the largest level", option(&TextureOptions::mips)),
             });
}

}  // namespace kiln
