#include "cli/build/remote_store.h"

#include <utility>

#include "cli/build/sealed_entry.h"

namespace kiln {
namespace {

// The rest of a URL may hold a password.
std::string_view host_of(std::string_view url) {
    url.remove_prefix(url.find("://") + 3);
    url.remove_prefix(url.rfind('@') + 1);
    return url.substr(0, url.find_first_of("/?#"));
}

std::string describe_reply(const HttpReply& reply) {
    if (reply.status == 0) return reply.trouble;
    const bool refused = reply.status == 401 || reply.status == 403;
    return fmt::format("HTTP status {}{}", reply.status, refused ? " (check KILN_REMOTE_TOKEN)" : "");
}

}  // namespace

RemoteStore::RemoteStore(const RemoteOptions& options)
    : url_(options.url),
      client_(options.token, options.timeout_seconds),
      writing_(!options.read_only),
      patience_milliseconds_(std::int64_t{options.timeout_seconds} * 1000) {}

std::string RemoteStore::url_of(const Hash& key) const {
    return fmt::format("{}{}{}", url_, url_.ends_with('/') ? "" : "/", to_string(key));
}

std::optional<Blob> RemoteStore::get(const Hash& key) {
    if (!reading_) return std::nullopt;
    const Clock::time_point started = Clock::now();
    HttpReply reply = client_.get(url_of(key), may_become_entry);
    if (reply.status != 200 && reply.status != 404) give_up(describe_reply(reply));
    charge_time(started, reply.body.size());
    if (reply.status != 200) return std::nullopt;
    std::optional<Blob> payload = unseal(key, Blob::own(std::move(reply.body)));
    if (!payload) warn("gave a damaged entry; doing without each such entry");
    return payload;
}

bool RemoteStore::put(const Hash& key, std::vector<Blob> payload) {
    if (!writing_) return false;
    const std::vector<Blob> pieces = seal(key, std::move(payload));
    const Clock::time_point started = Clock::now();
    const HttpReply reply = client_.put(url_of(key), pieces);
    const bool taken = reply.status / 100 == 2;
    if (reply.status == 0) {
        give_up(reply.trouble);
    } else if (reply.status == 413) {
        warn("refused an entry as too large; raise the server's limit on request bodies");
    } else if (!taken) {
        writing_ = false;
        given_up_ = true;
        warn(fmt::format("refused an upload: {}; only reading from it (--remote-read-only asks for that)",
                         describe_reply(reply)));
    }
    std::uint64_t size = 0;
    for (const Blob& piece : pieces) size += piece.size();
    charge_time(started, size);
    return taken;
}

// A server that answers each of thousands of requests just in time is as bad as one that does not answer. So what a
// request takes beyond a fair time is added up.
void RemoteStore::charge_time(Clock::time_point started, std::uint64_t bytes) {
    constexpr std::int64_t fair_milliseconds = 400;
    constexpr std::uint64_t fair_bytes_per_millisecond = 256;
    const std::int64_t taken = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - started).count();
    const std::int64_t late = taken - fair_milliseconds - static_cast<std::int64_t>(bytes / fair_bytes_per_millisecond);
    if (late > 0 && (patience_milliseconds_ -= late) < 0) give_up("it is too slow (--remote-timeout allows more)");
}

void RemoteStore::give_up(std::string_view trouble) {
    reading_ = writing_ = false;
    given_up_ = true;
    warn(fmt::format("failed: {}; going on without it", trouble));
}

void RemoteStore::warn(std::string_view what_happened) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(warned_, true)) return;
    warning_ = {
        Severity::warning, {}, "remote-cache", fmt::format("the remote cache at {} {}", host_of(url_), what_happened)};
}

std::optional<Diagnostic> RemoteStore::take_warning() {
    const std::lock_guard lock(mutex_);
    return std::exchange(warning_, std::nullopt);
}

}  // namespace kiln
