#pragma once

#include "cli/build/tracked_disk.h"
#include "importers/archives/archive_tree.h"
#include "importers/common/import_context.h"

namespace kiln {

// The files as one run sees them, and what its imports share. Listings and indexes are taken once, so a run that must
// see later changes needs a new one.
struct Workspace {
    TrackedDisk disk;
    ArchiveTree tree{disk};
    ImportRun imports{tree};
};

}  // namespace kiln
