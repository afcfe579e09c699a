#pragma once

#include "cli/batch/pack_builder.h"
#include "cli/build/local_store.h"
#include "cli/build/tracked_disk.h"

namespace kiln {

// What this machine remembers of the last build of one output. A run is a function of its plan and of what it sees on
// the disk, so while both stay the same the report stands, and no job need be looked at.
struct PackMemory {
    Hash plan;  // zeros if the report is not to be trusted
    std::vector<SeenPath> inputs;
    SeenPath output;
    Blob report;    // a PackReport
    Blob job_keys;  // JobKeys
};

// Empty if there is none.
PackMemory load_pack_memory(const LocalStore& store, const std::string& output);
void save_pack_memory(LocalStore& store, const std::string& output, const PackMemory& memory);

// Of everything but the disk that a report follows from. `toolchain` is the cache's.
Hash hash_plan(const PackPlan& plan, const RunOptions& options, Verbosity verbosity, std::string_view toolchain);

// Stores the report as a run that finds nothing to do should give it, less its dependencies.
void remember_report(PackMemory& memory, PackReport report);
std::optional<PackReport> recall_report(const PackMemory& memory);

void remember_job_keys(PackMemory& memory, const std::map<std::string, Hash>& keys);
std::map<std::string, Hash> recall_job_keys(const PackMemory& memory);

}  // namespace kiln
