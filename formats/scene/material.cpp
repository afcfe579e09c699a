#include "formats/scene/material.h"

namespace kiln {

const TextureUse* find_slot(const Material& material, TextureRole role) {
    for (const TextureUse& slot : material.slots) {
        if (slot.role == role) return &slot;
    }
    return nullptr;
}

std::string_view to_string(TextureRole role) {
    constexpr auto names =
        std::to_array<std::string_view>({"base_color", "normal", "height", "specular", "gloss", "emissive", "opacity",
                                         "lightmap", "environment", "roughness", "metallic", "occlusion"});
    static_assert(names.size() == static_cast<std::size_t>(TextureRole::count));
    return names[static_cast<std::size_t>(role)];
}

bool holds_color(TextureRole role) {
    using enum TextureRole;
    return role == base_color || role == specular || role == emissive || role == lightmap || role == environment;
}

}  // namespace kiln
