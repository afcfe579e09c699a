#pragma once

#include <cstdint>
#include <string>

namespace kiln {

struct RemoteOptions {
    std::string url;    // empty for no remote cache
    std::string token;  // sent as a bearer token; never printed
    bool read_only = false;
    std::uint32_t timeout_seconds = 5;
};

struct CacheOptions {
    std::string folder;  // empty for no cache at all
    std::uint64_t size_cap = std::uint64_t{10} << 30;
    RemoteOptions remote;
};

}  // namespace kiln
