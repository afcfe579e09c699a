#pragma once

#include "cli/build/answers.h"
#include "cli/build/job_record.h"
#include "cli/build/local_store.h"
#include "cli/build/remote_store.h"

namespace kiln {

struct CachedJob {
    JobRecord record;
    Blob result;
};

struct Lookup {
    std::optional<CachedJob> found;
    // Where the job's entry lies, or belongs.
    Hash local_key;
    std::optional<Hash> remote_key;  // only if the remote cache lacks it
    std::string mismatch;            // why the nearest entry does not serve, if there is one
};

// The results of jobs, on this machine and perhaps on a server. Thread-safe.
//
// A job's first key comes from its description and its main source. What else it reads is known only from an entry's
// record, so an entry whose record no longer holds leads to another key, made from the present answers to its
// questions. Entries therefore never change, and any number of versions can be kept with only get and put.
class JobCache {
public:
    // A cache that is `read_only` changes neither store.
    JobCache(const CacheOptions& options, Answers& answers, bool read_only);

    // Describes the programs and limits. It is part of every job's description.
    const std::string& toolchain() const { return toolchain_; }
    LocalStore& local() { return local_; }

    enum class Sharing : std::uint8_t {
        never,
        once,    // a local entry is uploaded unless this machine has seen it on the server
        always,  // the server is asked each time
    };
    // `source` is absolute; empty if the job's main source is not to be part of the key.
    Lookup find(const Anchor& anchor, const std::string& description, const std::string& source, Sharing sharing);
    void store(const Lookup& lookup, const CachedJob& job);

    // Why the entry that served last time, at `key`, does not serve now.
    std::string explain(const Anchor& anchor, const std::string& description, const Hash& key);

    bool remote_has_failed() const { return remote_ && remote_->has_given_up(); }
    // At most one for each store in a run.
    std::vector<Diagnostic> take_warnings();

private:
    struct Verdict {
        std::string mismatch;  // empty if the record holds
        Hash present;          // of the answers as they are now
    };
    struct Walk {
        std::optional<CachedJob> found;
        Hash key;
        std::string mismatch;
    };

    Verdict judge(const Anchor& anchor, const JobRecord& record);
    template <class Store>
    Walk walk(Store& store, const Anchor& anchor, const Hash& first_key);
    Hash shared_mark(const Hash& local_key) const;
    void share(const Lookup& lookup, const CachedJob& job);

    Answers& answers_;
    bool read_only_;
    LocalStore local_;
    std::string remote_url_;
    std::optional<RemoteStore> remote_;
    std::string toolchain_;
};

}  // namespace kiln
