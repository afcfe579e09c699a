#include "importers/import_checks.h"

#include <algorithm>

#include "formats/base/paths.h"
#include "importers/archives/archive_tree.h"

namespace kiln {

void warn_about_missing_roots(ImportContext& context) {
    for (const std::string& given : context.options.roots) {
        const std::string root = normal_path(given);
        const bool is_archive =
            has_archive_extension(root) && context.files.find_file(parent_folder(root), file_name(root));
        if (is_archive || context.files.find_folder(root, ".")) continue;
        context.diagnostics.warn({root}, "missing-root", "this root is not a folder or an archive; it is not searched");
    }
}

void warn_about_unused_options(ImportContext& context, const ImportedModel& model) {
    const auto warn_if = [&](bool unused, std::string_view option, std::string_view formats) {
        if (!unused) return;
        context.diagnostics.warn({context.path}, "unused-setting",
                                 "--{} is only for {}; it is ignored here, and --set can give it to just those", option,
                                 formats);
    };
    const ImportOptions& options = context.options;
    warn_if(!options.lightmap_from.empty() && !model.format.starts_with("vrml"), "lightmap-from", "VRML models");
    // These pick out their own models from among a folder's.
    if (options.found_in_folder) return;
    const bool is_doom = model.format == "def" || model.format.starts_with("md5");
    const bool is_quake = model.format == "md3" || model.format == "quake3-player";
    warn_if(!options.model.empty() && model.format != "def", "model", ".def files");
    warn_if(!options.anims.empty() && !is_doom, "anims", "MD5 models");
    warn_if(!options.skin.empty() && !is_doom && !is_quake, "skin", "MD3 and MD5 models");
}

void warn_about_geometry(ImportContext& context, const Scene& scene) {
    if (scene.nodes.empty() && scene.clips.empty() && !context.diagnostics.has(Severity::warning)) {
        context.diagnostics.warn({context.path}, "no-geometry", "the file holds nothing to draw; the model is empty");
    }
    Bounds bounds;
    for (const Mesh& mesh : scene.meshes) {
        for (const Vec3 point : mesh.points) bounds.add(point);
    }
    if (bounds.empty()) return;
    // Floats are 2^-23 of their size apart, so at this ratio the steps are a thousandth of the model.
    constexpr float farthest_in_sizes = 8192;
    const auto longest = [](Vec3 sides) { return std::max({sides.x, sides.y, sides.z}); };
    const float distance = longest(glm::abs(bounds.center()));
    if (distance > farthest_in_sizes * std::max(longest(bounds.max - bounds.min), 1.0F)) {
        context.diagnostics.warn({context.path}, "far-from-origin",
                                 "the model lies {:.0f} from the origin, where 32-bit positions are too coarse for its "
                                 "size; export it nearer the origin",
                                 distance);
    }
}

}  // namespace kiln
