#pragma once

#include "cli/build/cache_options.h"
#include "cli/console/command.h"

namespace kiln {

// One of `count` stable shares of the jobs.
struct Shard {
    std::uint32_t index = 0;  // from 0
    std::uint32_t count = 1;
};

// How `cook` and `build` go about their work. None of this changes an asset.
struct RunOptions {
    CacheOptions cache;
    std::optional<Shard> shard;
    std::uint64_t memory_budget = 0;  // bytes for the jobs that run at once; 0 for half of the machine's
    std::string depfile;
    bool explain = false;
    bool dry_run = false;
    bool keep_going = false;
    bool strict = false;
    bool json = false;
    bool watching = false;  // no flag sets this: sources are being edited, so even large ones are copied, not mapped
};

std::vector<Option> run_option_flags();
// Also reads the environment. Throws a UsageError.
RunOptions read_run_options(const Arguments& arguments);

// The part of those that says where the local cache is and how large it may grow.
std::vector<Option> cache_folder_flags();
CacheOptions read_cache_folder(const Arguments& arguments);

// "512M", "1.5GiB" or a count of bytes; units are powers of 1024.
std::optional<std::uint64_t> parse_byte_size(std::string_view text);

}  // namespace kiln
