#pragma once

#include "formats/pack/material_layout.h"
#include "formats/pack/reader.h"

namespace kiln::pack {

// A model's material tables, with every index, range and program checked.
struct MaterialTables {
    std::span<const Material> materials;
    std::span<const TextureUse> texture_uses;
    std::span<const Layer> layers;
    std::span<const UvStep> uv_steps;
    std::span<const TimeStep> time_steps;
    std::span<const float> table_values;
    std::span<const Variant> variants;
    std::span<const std::uint32_t> variant_materials;
    std::vector<std::string_view> textures;  // asset names; the pack may lack one

    // Null if the material has no slot of that role.
    const TextureUse* find_slot(const Material& material, TextureRole role) const;
};

MaterialTables open_materials(const AssetReader& reader);

}  // namespace kiln::pack
