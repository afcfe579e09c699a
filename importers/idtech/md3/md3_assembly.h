#pragma once

#include <map>
#include <span>

#include "importers/idtech/game/game_files.h"
#include "importers/idtech/md3/md3_file.h"
#include "importers/idtech/md3/quake_skin.h"

namespace kiln::idtech {

// Builds one scene from MD3 files that hang on each other's tags.
class Md3Assembly {
public:
    struct Part {
        std::vector<std::string> frame_names;
        std::vector<Md3Tag> tags;
        std::uint32_t first_tag_node = 0;
        std::uint32_t first_mesh = 0;
        std::vector<MaterialName> shaders;       // for each of its meshes
        std::map<std::string, QuakeSkin> skins;  // by name: "default", "blue"

        // no_index if it has no such tag.
        std::uint32_t tag_node(std::string_view name) const;
    };

    explicit Md3Assembly(GameFiles& game) : game_(game) {}

    // Reads a file that lies beside the source, with its skins, and hangs it on the node `parent`, if any. Its own tag
    // of that node's name is left out. The part lives as long as the assembly.
    const Part& add_part(const std::string& path, std::uint32_t parent);

    // Gives the clip tracks that show these frames of the part, one after another at the clip's rate.
    void animate(Clip& clip, const Part& part, std::span<const std::uint32_t> frames) const;

    // Looks the materials up, and makes a variant of each skin.
    Scene finish(std::vector<Clip> clips);

private:
    std::map<std::string, QuakeSkin> read_skins(const std::string& path, const std::vector<Md3Surface>& surfaces);

    GameFiles& game_;
    Scene scene_{.up = UpAxis::z};
    std::vector<std::unique_ptr<Part>> parts_;
};

}  // namespace kiln::idtech
