#include "importers/registry.h"

#include <algorithm>

#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "formats/scene/validate.h"
#include "importers/ase/import_ase.h"
#include "importers/assimp/3ds/import_3ds.h"
#include "importers/assimp/import_assimp.h"
#include "importers/ice/import_ice.h"
#include "importers/idtech/import_idtech.h"
#include "importers/image/read_image.h"
#include "importers/import_checks.h"
#include "importers/obj/import_obj.h"
#include "importers/vrml/import_vrml.h"

namespace kiln {

std::span<const ModelFormat> model_formats() {
    static const std::vector<ModelFormat> formats = {
        {"Wavefront OBJ", ".obj", import_obj},
        {"VRML 1.0 and 97", ".wrl .wrz .vrl .vrml .wrl.gz", import_vrml},
        {"3ds Max ASCII export", ".ase .ask .asc", import_ase},
        {"ICE (Flexporter)", ".ice .zcb", import_ice},
        {"3D Studio", ".3ds", import_3ds},
        {"glTF 2", ".gltf .glb", import_gltf},
        {"FBX", ".fbx", import_fbx},
        {"COLLADA", ".dae", import_collada},
        {"PLY", ".ply", import_ply},
        {"STL", ".stl", import_stl},
        {"LightWave", ".lwo", import_lwo},
        {"DirectX", ".x", import_directx},
        {"Doom 3 model declarations", ".def", import_def, ModelTier::assembly, list_def_models},
        {"Doom 3 MD5 mesh", ".md5mesh", import_md5_mesh},
        {"Doom 3 MD5 animation", ".md5anim", import_md5_animation, ModelTier::accessory},
        {"Quake 3 MD3", ".md3", import_md3},
        {"Quake 3 player", "animation.cfg", import_quake_player, ModelTier::assembly, list_quake_player},
    };
    return formats;
}

const ModelFormat* find_model_format(std::string_view path) {
    for (const ModelFormat& format : model_formats()) {
        for (const std::string_view ending : split_words(format.patterns)) {
            if (ends_with_ignoring_case(path, ending)) return &format;
        }
    }
    return nullptr;
}

bool has_image_extension(std::string_view path) {
    return std::ranges::find(image_extensions, file_extension(path)) != image_extensions.end();
}

ImportedModel import_model(ImportContext& context) {
    const ModelFormat* format = find_model_format(context.path);
    if (!format) fail({context.path}, "unknown-format", "this is not a kind of model that kiln reads; see kiln --help");
    warn_about_missing_roots(context);
    ImportedModel model = format->import(context);
    validate(model.scene, {context.path});
    warn_about_geometry(context, model.scene);
    warn_about_unused_options(context, model);
    return model;
}

}  // namespace kiln
