#pragma once

#include "formats/base/file_tree.h"
#include "importers/common/import_context.h"

namespace kiln {

// The files as one run sees them, and what its imports share. Listings and indexes are taken once, so a run that must
// see later changes needs a new one.
struct Workspace {
    DiskTree tree;
    ImportRun imports{tree};
};

}  // namespace kiln
