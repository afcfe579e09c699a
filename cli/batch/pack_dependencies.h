#pragma once

#include "cli/batch/pack_builder.h"
#include "cli/build/tracked_disk.h"

namespace kiln {

// Where the packs of a run were told to look.
struct GivenPlaces {
    std::vector<std::string> sources;  // as given
    std::vector<std::string> roots;

    void add(const PackPlan& plan);
};

// Fills in the report's files and folders. The search for a game's root goes up to the top of the disk, where things
// change all the time; folders far above the sources are left out unless something was found from them.
void list_dependencies(std::vector<SeenPath> seen, const GivenPlaces& given, PackReport& report);

// Writes one rule for all the packs, and then sets their times to now: Make and Ninja must find them newer than all
// that they depend on, even if they came out unchanged. Throws an Error if it cannot.
void write_depfile(const std::string& path, std::span<const PackReport> reports, const GivenPlaces& given,
                   Diagnostics& diagnostics);

}  // namespace kiln
