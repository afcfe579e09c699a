#include "importers/common/max_conventions.h"

#include <algorithm>
#include <numbers>

#include "formats/base/portable_math.h"

namespace kiln {

void apply_max_surface(const MaxSurface& surface, Material& material) {
    const auto color_of = [&](TextureRole role, Vec3 color) { return find_slot(material, role) ? Vec3(1) : color; };
    const auto share = [](float value) { return std::clamp(value, 0.0F, 1.0F); };
    const Vec3 diffuse = color_of(TextureRole::base_color, surface.diffuse);
    material.base_color = Vec4(diffuse, find_slot(material, TextureRole::opacity) ? 1 : share(surface.opacity));
    material.specular = color_of(TextureRole::specular, surface.specular * share(surface.specular_level));
    material.shininess = static_cast<float>(portable::pow(2, 10 * share(surface.glossiness)));
    const float glow = share(surface.self_illumination);
    if (find_slot(material, TextureRole::emissive)) {
        material.emissive = Vec3(1);
    } else if (glow == 1) {
        material.unlit = true;
    } else if (glow > 0) {
        material.emissive = diffuse * glow;
        if (const TextureUse* base = find_slot(material, TextureRole::base_color)) {
            TextureUse glowing = *base;
            glowing.role = TextureRole::emissive;
            material.slots.push_back(std::move(glowing));
        }
    }
}

float vertical_fov_from_horizontal(double radians) {
    return static_cast<float>(2 * portable::atan2(0.75 * portable::sin(radians / 2), portable::cos(radians / 2)));
}

void set_max_cones(Light& light, float hotspot_degrees, float falloff_degrees) {
    light.inner_angle = hotspot_degrees * std::numbers::pi_v<float> / 360;
    light.outer_angle = falloff_degrees * std::numbers::pi_v<float> / 360;
}

}  // namespace kiln
