#pragma once

#include <map>

#include "importers/common/import_context.h"
#include "importers/ice/records.h"

namespace kiln::ice {

// Turns the material IDs of faces into the scene's materials, making each when it is first used.
class MaterialMaker {
public:
    MaterialMaker(ImportContext& context, const Records& records, std::vector<Material>& made);

    void assign(const NodeRecord& node, Mesh& mesh);

private:
    Material make(const MaterialRecord& record);
    Material make_plain(const NodeRecord& node, std::uint32_t id);

    ImportContext& context_;
    const Records& records_;
    std::vector<Material>& made_;
    std::map<std::uint32_t, const MaterialRecord*> materials_;
    std::map<std::uint32_t, const TextureRecord*> textures_;
    std::map<std::uint32_t, std::uint32_t> index_by_id_;
};

}  // namespace kiln::ice
