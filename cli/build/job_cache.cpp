#include "cli/build/job_cache.h"

#include "cli/build/program_identity.h"
#include "formats/base/input_limits.h"
#include "formats/base/wire.h"

namespace kiln {
namespace {

// Each step is taken only by a job that asks new questions, so chains are short. The last entry gets overwritten.
constexpr int longest_chain = 8;

// The wire form of a CachedJob, without copying the result.
std::vector<Blob> to_payload(const CachedJob& job) {
    return {Blob::own(to_wire(std::pair(job.record, std::uint64_t{job.result.size()}))), job.result};
}

std::optional<CachedJob> from_payload(const std::optional<Blob>& payload) {
    try {
        return payload ? std::optional(from_wire<CachedJob>(*payload, "cache")) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

Hash hash_both(const Hash& a, const Hash& b) {
    return hash_bytes(bytes_of(std::array{a, b}));
}

}  // namespace

JobCache::JobCache(const CacheOptions& options, Answers& answers, bool read_only)
    : answers_(answers), read_only_(read_only), local_(options.folder), remote_url_(options.remote.url) {
    if (!remote_url_.empty()) remote_.emplace(options.remote);
    toolchain_ = fmt::format("kiln or one of its libraries={}{}",
                             to_string(program_identity("kiln-import", local_, read_only)), '\0');
    for (const LimitEntry& entry : limit_table()) {
        toolchain_ += fmt::format("the limit {}={}{}", entry.name, entry.value, '\0');
    }
}

JobCache::Verdict JobCache::judge(const Anchor& anchor, const JobRecord& record) {
    Verdict verdict;
    ByteWriter present;
    for (const auto& [question, expected] : conditions_at(anchor, record)) {
        const Hash answer = answers_.to(question);
        if (answer == expected) {
            present.u8(0);
            continue;
        }
        present.u8(1);
        present.record(answer);
        if (verdict.mismatch.empty()) verdict.mismatch = describe_change(anchor, question, expected, answer);
    }
    const std::vector<std::string> names = folder_names_at(anchor, record.folder_names.size());
    if (verdict.mismatch.empty() && names != record.folder_names) {
        verdict.mismatch = "it reaches its own folder by a name that has changed";
    }
    if (verdict.mismatch.empty()) return verdict;
    present.bytes(to_wire(names));
    verdict.present = hash_bytes(present.take());
    return verdict;
}

template <class Store>
JobCache::Walk JobCache::walk(Store& store, const Anchor& anchor, const Hash& first_key) {
    Walk walk{.key = first_key};
    for (int step = 1;; ++step) {
        std::optional<CachedJob> entry = from_payload(store.get(walk.key));
        if (!entry) break;
        Verdict verdict = judge(anchor, entry->record);
        if (verdict.mismatch.empty()) return {std::move(entry), walk.key};
        walk.mismatch = std::move(verdict.mismatch);
        if (step == longest_chain) break;
        walk.key = hash_both(walk.key, verdict.present);
    }
    return walk;
}

Hash JobCache::shared_mark(const Hash& local_key) const {
    return hash_both(local_key, hash_text(remote_url_));
}

Lookup JobCache::find(const Anchor& anchor, const std::string& description, const std::string& source,
                      Sharing sharing) {
    const Hash contents = source.empty() ? Hash{} : answers_.to({Question::Kind::contents, source});
    const Hash first_key = hash_both(hash_text(description), contents);
    Walk local = walk(local_, anchor, first_key);
    Lookup lookup{.found = std::move(local.found), .local_key = local.key, .mismatch = std::move(local.mismatch)};
    if (!remote_) return lookup;
    const bool uploads = !read_only_ && sharing != Sharing::never && remote_->takes_uploads();
    if (lookup.found && (!uploads || (sharing == Sharing::once && local_.get(shared_mark(local.key))))) return lookup;

    Walk remote = walk(*remote_, anchor, first_key);
    if (!remote.found) {
        lookup.remote_key = remote.key;
        if (lookup.found) share(lookup, *lookup.found);
        return lookup;
    }
    if (!read_only_ && !lookup.found) local_.put(local.key, to_payload(*remote.found));
    if (uploads) local_.put(shared_mark(local.key), {});
    lookup.found = std::move(remote.found);
    return lookup;
}

void JobCache::share(const Lookup& lookup, const CachedJob& job) {
    if (lookup.remote_key && remote_->put(*lookup.remote_key, to_payload(job))) {
        local_.put(shared_mark(lookup.local_key), {});
    }
}

void JobCache::store(const Lookup& lookup, const CachedJob& job) {
    if (read_only_) return;
    local_.put(lookup.local_key, to_payload(job));
    share(lookup, job);
}

std::string JobCache::explain(const Anchor& anchor, const std::string& description, const Hash& key) {
    const std::optional<CachedJob> entry = from_payload(local_.get(key));
    if (!entry) return "its entry in the cache is gone or damaged";
    std::string change = describe_change(entry->record.description, description);
    return change.empty() ? judge(anchor, entry->record).mismatch : change;
}

std::vector<Diagnostic> JobCache::take_warnings() {
    std::vector<Diagnostic> warnings;
    if (auto warning = local_.take_warning()) warnings.push_back(std::move(*warning));
    if (auto warning = remote_ ? remote_->take_warning() : std::nullopt) warnings.push_back(std::move(*warning));
    return warnings;
}

}  // namespace kiln
