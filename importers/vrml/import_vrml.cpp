#include "importers/vrml/import_vrml.h"

#include "formats/scene/objects.h"
#include "formats/scene/validate.h"
#include "importers/vrml/light_maps.h"
#include "importers/vrml/traversal.h"

namespace kiln {
namespace {

ImportedModel read_vrml_file(ImportContext& context, const std::string& path) {
    vrml::Library library(context);
    const vrml::Document& document = library.load(path);
    ImportedModel model{.scene = vrml::build_scene(document, library),
                        .format = document.version == vrml::Version::vrml1 ? "vrml1" : "vrml97"};
    library.report.write_to(context.diagnostics);
    return model;
}

}  // namespace

ImportedModel import_vrml(ImportContext& context) {
    ImportedModel model = read_vrml_file(context, context.path);
    name_objects(model.scene);
    if (const std::string& path = context.options.lightmap_from; !path.empty()) {
        const Scene baked = read_vrml_file(context, path).scene;
        validate(model.scene, {context.path});
        validate(baked, {path});
        vrml::add_light_maps(model.scene, baked, {path}, context.path);
    }
    return model;
}

}  // namespace kiln
