#pragma once

#include <atomic>
#include <chrono>
#include <optional>

#include "cli/build/cache_options.h"
#include "cli/build/http_client.h"
#include "formats/base/diagnostics.h"
#include "formats/base/hash.h"

namespace kiln {

// Sealed entries on an HTTP server, each at URL/KEY. Nothing that the server does is an error: once it fails or
// dawdles it is left alone, and everything is a miss. Thread-safe.
class RemoteStore {
public:
    explicit RemoteStore(const RemoteOptions& options);

    std::optional<Blob> get(const Hash& key);
    // Whether the server took it.
    bool put(const Hash& key, std::vector<Blob> payload);

    bool takes_uploads() const { return writing_; }
    bool has_given_up() const { return given_up_; }
    // The first trouble, once.
    std::optional<Diagnostic> take_warning();

private:
    using Clock = std::chrono::steady_clock;

    std::string url_of(const Hash& key) const;
    void charge_time(Clock::time_point started, std::uint64_t bytes);
    void give_up(std::string_view trouble);
    void warn(std::string_view what_happened);

    std::string url_;
    HttpClient client_;
    std::atomic<bool> reading_ = true;
    std::atomic<bool> writing_;
    std::atomic<bool> given_up_ = false;
    std::atomic<std::int64_t> patience_milliseconds_;
    std::mutex mutex_;
    std::optional<Diagnostic> warning_;
    bool warned_ = false;
};

}  // namespace kiln
