#include "formats/base/temporary_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <set>

#include "formats/base/paths.h"

namespace kiln {
namespace {

constexpr std::array stop_signals = {SIGINT, SIGTERM, SIGHUP};

using PathSet = std::set<std::string>;
PathSet* live_temporaries = nullptr;  // never destroyed, since a signal may come during exit
std::mutex temporaries_mutex;
std::atomic<bool> stopping = false;
std::atomic<int> threads_holding_off = 0;

// Keeps the handler waiting while the set or the files change. Nothing may allocate or free meanwhile: the handler
// may have interrupted a thread that holds the allocator's lock.
class HoldOffStop {
public:
    HoldOffStop() {
        sigset_t blocked;
        sigemptyset(&blocked);
        for (const int number : stop_signals) sigaddset(&blocked, number);
        pthread_sigmask(SIG_BLOCK, &blocked, &before_);
        ++threads_holding_off;
        if (!stopping) return;
        --threads_holding_off;
        for (;;) pause();
    }
    HoldOffStop(const HoldOffStop&) = delete;
    HoldOffStop& operator=(const HoldOffStop&) = delete;
    ~HoldOffStop() {
        --threads_holding_off;
        pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

private:
    sigset_t before_{};
};

void remove_temporaries_and_stop(int number) {
    stopping = true;
    while (threads_holding_off != 0) {
    }
    for (const std::string& path : *live_temporaries) unlink(path.c_str());
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void watch_for_stop_signals() {
    live_temporaries = new PathSet;
    for (const int number : stop_signals) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        if (action.sa_handler != SIG_DFL) continue;  // as under nohup
        action.sa_handler = remove_temporaries_and_stop;
        sigaction(number, &action, nullptr);
    }
    std::signal(SIGXFSZ, SIG_IGN);  // so that passing `ulimit -f` is a failed write, like a full disk
}

// Returns the descriptor, or minus the system's error.
int create_and_list(const std::string& path) {
    PathSet::node_type node = PathSet{path}.extract(path);
    const HoldOffStop hold;
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) return -errno;
    const std::lock_guard lock(temporaries_mutex);
    live_temporaries->insert(std::move(node));
    return descriptor;
}

}  // namespace

int create_temporary_file(const std::string& folder, std::string& path) {
    static std::once_flag watching;
    std::call_once(watching, watch_for_stop_signals);
    static std::atomic<unsigned> serial = 0;
    int result = 0;
    do {
        path = join_path(folder, fmt::format(".kiln-{}-{}.tmp", getpid(), serial++));
        result = create_and_list(path);
    } while (result == -EEXIST);
    if (result >= 0) return result;
    path.clear();
    errno = -result;
    return -1;
}

void forget_temporary_file(const std::string& path) {
    PathSet::node_type freed_after_the_hold;
    const HoldOffStop hold;
    const std::lock_guard lock(temporaries_mutex);
    freed_after_the_hold = live_temporaries->extract(path);
}

void remove_temporary_file(const std::string& path) {
    unlink(path.c_str());
    forget_temporary_file(path);
}

bool is_temporary_file_name(std::string_view name) {
    return name.starts_with(".kiln-") && name.ends_with(".tmp");
}

}  // namespace kiln
