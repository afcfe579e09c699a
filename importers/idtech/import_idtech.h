#pragma once

#include "importers/common/import_context.h"

// Doom 3's and Quake 3's models. docs/formats/id-tech.md says what is kept.
namespace kiln {

ImportedModel import_md5_mesh(ImportContext& context);
// A bare skeleton with one clip.
ImportedModel import_md5_animation(ImportContext& context);
// One `model` of a .def, or an `entityDef` with its skin and head if the options name one.
ImportedModel import_def(ImportContext& context);
std::vector<ListedModel> list_def_models(ImportContext& context);

ImportedModel import_md3(ImportContext& context);
// The legs, torso and head beside an animation.cfg.
ImportedModel import_quake_player(ImportContext& context);
// Empty for an animation.cfg that is not a player's.
std::vector<ListedModel> list_quake_player(ImportContext& context);

}  // namespace kiln
