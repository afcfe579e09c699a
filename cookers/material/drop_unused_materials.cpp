#include "cookers/material/cook_materials.h"

namespace kiln {

void drop_unused_materials(Scene& scene) {
    std::vector<char> on_faces(scene.materials.size());
    for (const Mesh& mesh : scene.meshes) {
        for (const std::uint32_t material : mesh.face_materials) on_faces[material] = 1;
    }
    std::vector<char> used = on_faces;
    for (const MaterialVariant& variant : scene.variants) {
        for (std::size_t material = 0; material < used.size(); ++material) {
            if (on_faces[material]) used[variant.materials[material]] = 1;
        }
    }
    std::vector<std::uint32_t> new_index(used.size(), no_index);
    std::vector<Material> kept;
    for (std::size_t material = 0; material < used.size(); ++material) {
        if (used[material]) new_index[material] = append(kept, std::move(scene.materials[material]));
    }
    scene.materials = std::move(kept);
    if (scene.materials.size() == used.size()) return;

    for (Mesh& mesh : scene.meshes) {
        for (std::uint32_t& material : mesh.face_materials) material = new_index[material];
    }
    for (MaterialVariant& variant : scene.variants) {
        std::vector<std::uint32_t> replacements;
        for (std::size_t material = 0; material < used.size(); ++material) {
            if (used[material])
                replacements.push_back(new_index[on_faces[material] ? variant.materials[material] : material]);
        }
        variant.materials = std::move(replacements);
    }
}

}  // namespace kiln
