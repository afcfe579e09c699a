#pragma once

#include "importers/ase/document.h"
#include "importers/common/import_context.h"

namespace kiln::ase {

// Turns the material IDs of faces into the scene's materials, making each when it is first used.
class MaterialTable {
public:
    MaterialTable(ImportContext& context, const TextFile& file, const Document& document, std::vector<Material>& made)
        : context_(context), file_(file), document_(document), made_(made) {}

    void assign(const Object& object, Mesh& mesh);

private:
    std::uint32_t index_of(const MaterialBlock& block);
    std::uint32_t index_of_plain(Vec3 color, bool is_stand_in);
    Material make(const MaterialBlock& block);

    ImportContext& context_;
    const TextFile& file_;
    const Document& document_;
    std::vector<Material>& made_;
    std::map<const MaterialBlock*, std::uint32_t> index_by_block_;
    std::map<std::string, std::uint32_t> index_by_plain_name_;
};

}  // namespace kiln::ase
