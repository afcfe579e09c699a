#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

#include "formats/scene/scene.h"
#include "importers/common/resolver.h"
#include "importers/common/text_file.h"

namespace kiln {

struct ImportOptions {
    std::vector<std::string> roots;  // more folders or archives to search for the files that a model names
    std::string model;               // which of a file's several models; empty for the first
    std::vector<std::string> anims;  // globs of motion files to add as clips
    std::string skin;                // which of a model's skins it wears at first; empty for its default
    std::string lightmap_from;       // a VRML file of the same geometry, whose textures are light maps; may be empty
    // The source was found by walking a folder. An archive that holds it is then one of a game's, and yields to that
    // game's loose files and later archives. An archive that the user names comes first.
    bool found_in_folder = false;
};

// What the imports of one run share: the files, and services such as an index of scripts. Thread-safe.
class ImportRun {
public:
    explicit ImportRun(FileTree& tree) : tree_(tree) {}

    FileTree& tree() const { return tree_; }

    // The run's one `Service`, made on first use. It must be thread-safe itself.
    template <class Service>
    Service& service() {
        const std::lock_guard lock(mutex_);
        std::shared_ptr<void>& service = services_[typeid(Service)];
        if (!service) service = std::make_shared<Service>();
        return *static_cast<Service*>(service.get());
    }

private:
    FileTree& tree_;
    std::mutex mutex_;
    std::map<std::type_index, std::shared_ptr<void>> services_;
};

// All that an importer may use to read one source.
class ImportContext {
public:
    ImportContext(ImportRun& shared, FileSource& source_files, Diagnostics& messages, ImportOptions chosen,
                  std::string source_path);

    ImportRun& run;
    FileSource& files;
    Diagnostics& diagnostics;
    const ImportOptions options;
    const std::string path;  // of the source
    Resolver resolver;
    bool lists_models = true;  // fill ImportedModel::models; a batch lists them once a file, and not once a model

    TextFile read_text(const std::string& file) { return {file, files.read(file)}; }

    // Looks for an image under its own extension, then under the others that kiln reads. Gives no warning.
    std::optional<std::string> look_for_image(std::string_view name, const Location& named_at);
    // The image's file, or else a stand-in and a warning. Call it only for materials that are used.
    ImageExpression find_image(std::string_view name, TextureRole role, const Location& named_at);
    // The stand-in and the warning.
    ImageExpression report_missing_image(std::string_view name, TextureRole role, const Location& named_at);
};

// One of the models that a file gives, found without importing it.
struct ListedModel {
    enum class Use : std::uint8_t {
        own,
        overridden,  // the game takes a model of this name from another file
        partial,     // it is there only to be inherited from
    };
    std::string name;  // for ImportOptions::model; empty if the format has no names
    Use use = Use::own;
};

// What an importer returns.
struct ImportedModel {
    Scene scene;
    std::string format;               // as `kiln info` reports it: "obj", "vrml97"
    std::vector<std::string> models;  // if the file declares models by name, all of them; `scene` is the chosen one
};

}  // namespace kiln
