#pragma once

#include <span>
#include <string>
#include <vector>

#include "importers/common/import_context.h"
#include "importers/idtech/game/script.h"

// The declarations of game roots. Each script is read and split once a run, and a job depends on just the declarations
// that it asked for, so editing one material cooks only the models that use it.
namespace kiln::idtech {

struct IndexedDeclaration {
    const Declaration* declaration = nullptr;  // lives as long as the run
    std::string script;                        // its file as a game path: "materials/walls.mtr"
};

// The name of a Question about a declaration.
std::string declaration_key(DeclarationKind kind, std::string_view name);
// The same for the skins that say they are for the mesh or model `name`, or that name no model and swap the material
// `name`.
std::string skins_for_key(std::string_view name);

// All that `place` declares under `key`, the winner first, recorded as an answer that the job depends on. `place` is a
// game root, any folder with scripts in it, or one .def file.
std::span<const IndexedDeclaration> look_up_declarations(ImportContext& context, const std::string& place,
                                                         const std::string& key);

// The declarations of one script in order. This records nothing.
const std::vector<Declaration>& declarations_in(ImportRun& run, const std::string& script);

}  // namespace kiln::idtech

namespace kiln {

// What a job would record for a question of Kind::declaration in this run: all zeros if nothing is declared so.
// Throws an Error if a script cannot be read.
Hash answer_declaration_question(ImportRun& run, const Question& question);
// The scripts that the answer comes from.
std::vector<std::string> scripts_answering(ImportRun& run, const Question& question);

}  // namespace kiln
