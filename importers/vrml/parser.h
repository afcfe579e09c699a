#pragma once

#include "importers/vrml/library.h"

namespace kiln::vrml {

// Fills the document from its text, in the grammar that its first line names. Instances of prototypes come out
// expanded; inlined files are not read yet.
void parse_document(Document& document, Library& library);

}  // namespace kiln::vrml
