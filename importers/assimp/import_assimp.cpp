#include "importers/assimp/import_assimp.h"

#include "importers/assimp/client.h"

namespace kiln {
namespace {

ImportedModel import_in_worker(ImportContext& context, assimp::Format format, std::string format_name) {
    Scene scene = assimp::read_in_worker(context, format, context.files.read(context.path));
    for (Material& material : scene.materials) {
        assimp::find_images(material, [&](const std::string& name, TextureRole role) {
            return context.find_image(name, role, {context.path});
        });
    }
    return {std::move(scene), std::move(format_name)};
}

}  // namespace

ImportedModel import_gltf(ImportContext& context) {
    return import_in_worker(context, assimp::Format::gltf, "gltf");
}

ImportedModel import_fbx(ImportContext& context) {
    return import_in_worker(context, assimp::Format::fbx, "fbx");
}

ImportedModel import_collada(ImportContext& context) {
    return import_in_worker(context, assimp::Format::collada, "collada");
}

ImportedModel import_ply(ImportContext& context) {
    return import_in_worker(context, assimp::Format::ply, "ply");
}

ImportedModel import_stl(ImportContext& context) {
    return import_in_worker(context, assimp::Format::stl, "stl");
}

ImportedModel import_lwo(ImportContext& context) {
    return import_in_worker(context, assimp::Format::lwo, "lwo");
}

ImportedModel import_directx(ImportContext& context) {
    return import_in_worker(context, assimp::Format::directx, "x");
}

}  // namespace kiln
