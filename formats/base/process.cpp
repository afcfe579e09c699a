#include "formats/base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <thread>

#include "formats/base/diagnostics.h"
#include "formats/base/paths.h"

namespace kiln {
namespace {

// How often a busy child is measured. It can take some tens of megabytes in that time.
constexpr int watch_milliseconds = 20;

bool should_retry() {
    return errno == EINTR || errno == EAGAIN;
}

// Returns 0 or the system's error.
int spawn_on_socket(pid_t& id, const std::string& program, std::vector<std::string> words, int socket) {
    words.insert(words.begin(), program);
    std::vector<char*> pointers;
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int error = posix_spawn(&id, program.c_str(), &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

void write_or_exit(int socket, ByteSpan bytes) {
    while (!bytes.empty()) {
        const ssize_t done = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (done < 0 && errno != EINTR) _exit(0);
        if (done > 0) bytes = bytes.subspan(static_cast<std::size_t>(done));
    }
}

Bytes read_or_exit(int socket, std::size_t size) {
    Bytes bytes(size);
    for (std::size_t filled = 0; filled < size;) {
        const ssize_t done = ::read(socket, bytes.data() + filled, size - filled);
        if (done == 0 || (done < 0 && errno != EINTR)) _exit(0);
        if (done > 0) filled += static_cast<std::size_t>(done);
    }
    return bytes;
}

std::uint64_t message_length(const Bytes& header) {
    std::uint64_t length = 0;
    std::memcpy(&length, header.data(), sizeof length);
    return length;
}

}  // namespace

std::optional<std::string> find_sibling_program(std::string_view name) {
    std::array<char, PATH_MAX> own{};
    if (readlink("/proc/self/exe", own.data(), own.size() - 1) <= 0) return std::nullopt;
    std::string path = join_path(parent_folder(own.data()), name);
    if (access(path.c_str(), X_OK) != 0) return std::nullopt;
    return path;
}

std::string to_string(const ProcessEnd& end) {
    switch (end.cause) {
        case ProcessEnd::Cause::exited: return fmt::format("exited with status {}", end.number);
        case ProcessEnd::Cause::signaled: return fmt::format("crashed ({})", strsignal(end.number));
        case ProcessEnd::Cause::out_of_time: return "ran out of time";
        case ProcessEnd::Cause::out_of_memory: break;
    }
    return "took too much memory";
}

ChildProcess::ChildProcess(const std::string& program, const std::vector<std::string>& arguments) {
    // Sockets and not pipes, because a write to a dead child must fail without raising SIGPIPE.
    std::array<int, 2> ends{};
    int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
    if (error == 0) {
        error = spawn_on_socket(id_, program, arguments, ends[1]);
        close(ends[1]);
        if (error != 0) close(ends[0]);
    }
    if (error != 0) fail({}, "cannot-run", "cannot run '{}': {}", program, std::strerror(error));
    socket_ = ends[0];
}

ChildProcess::~ChildProcess() {
    if (!end_) kill_for(ProcessEnd::Cause::signaled);
    close(socket_);
}

void ChildProcess::set_limits(const ProcessLimits& limits) {
    limits_ = limits;
    started_ = std::chrono::steady_clock::now();
}

bool ChildProcess::send(ByteSpan message) {
    const std::array<std::uint64_t, 1> length{message.size()};
    return write_all(bytes_of(length)) && write_all(message);
}

std::optional<Blob> ChildProcess::receive() {
    Bytes header;
    Bytes message;
    if (!read_into(header, sizeof(std::uint64_t)) || !read_into(message, message_length(header))) return std::nullopt;
    return Blob::own(std::move(message));
}

ProcessEnd ChildProcess::wait() {
    shutdown(socket_, SHUT_WR);
    while (!has_ended()) {
        poll(nullptr, 0, 1);
        enforce_limits();
    }
    return *end_;
}

bool ChildProcess::has_ended() {
    if (end_) return true;
    int status = 0;
    if (waitpid(id_, &status, WNOHANG) == 0) return false;
    end_ = WIFSIGNALED(status) ? ProcessEnd{ProcessEnd::Cause::signaled, WTERMSIG(status)}
                               : ProcessEnd{ProcessEnd::Cause::exited, WEXITSTATUS(status)};
    return true;
}

std::uint64_t ChildProcess::resident_bytes() const {
    std::FILE* file = std::fopen(fmt::format("/proc/{}/statm", id_).c_str(), "re");
    if (!file) return 0;
    unsigned long long pages = 0;
    if (std::fscanf(file, "%*u %llu", &pages) != 1) pages = 0;
    std::fclose(file);
    return pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

bool ChildProcess::await(short events) {
    while (!end_) {
        pollfd watched{.fd = socket_, .events = events};
        const bool ready = poll(&watched, 1, watch_milliseconds) > 0;
        enforce_limits();
        if (ready) break;
    }
    return !end_;
}

bool ChildProcess::write_all(ByteSpan bytes) {
    while (!bytes.empty()) {
        if (end_) return false;
        const ssize_t done = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (done < 0 && !(should_retry() && await(POLLOUT))) return false;
        if (done > 0) bytes = bytes.subspan(static_cast<std::size_t>(done));
    }
    return true;
}

// The buffer grows as bytes arrive, since a child that has gone wrong may announce any size.
bool ChildProcess::read_into(Bytes& bytes, std::uint64_t size) {
    for (std::size_t filled = 0; filled < size;) {
        if (limits_.memory != 0 && filled > limits_.memory && !end_) kill_for(ProcessEnd::Cause::out_of_memory);
        if (end_) return false;
        if (filled == bytes.size()) bytes.resize(std::min<std::uint64_t>(size, 2 * filled + (1 << 20)));
        const ssize_t done = recv(socket_, bytes.data() + filled, bytes.size() - filled, MSG_DONTWAIT);
        if (done == 0 || (done < 0 && !(should_retry() && await(POLLIN)))) return false;
        if (done > 0) filled += static_cast<std::size_t>(done);
    }
    return true;
}

void ChildProcess::enforce_limits() {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
    if (limits_.memory != 0 && resident_bytes() > limits_.memory) {
        kill_for(ProcessEnd::Cause::out_of_memory);
    } else if (limits_.seconds != 0 && elapsed.count() > static_cast<double>(limits_.seconds)) {
        kill_for(ProcessEnd::Cause::out_of_time);
    }
}

void ChildProcess::kill_for(ProcessEnd::Cause cause) {
    kill(id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
    end_ = ProcessEnd{cause, SIGKILL};
}

ParentProcess::ParentProcess() : socket_(dup(STDIN_FILENO)) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);  // the parent reports a crash, and nothing may be left beside the sources
    // PR_SET_PDEATHSIG will not do: it fires when the parent's spawning thread ends.
    std::thread([socket = socket_] {
        pollfd hang_up{.fd = socket};
        while (poll(&hang_up, 1, -1) <= 0) {
        }
        _exit(0);
    }).detach();
}

void ParentProcess::send(ByteSpan message) const {
    const std::array<std::uint64_t, 1> length{message.size()};
    write_or_exit(socket_, bytes_of(length));
    write_or_exit(socket_, message);
}

Blob ParentProcess::receive() const {
    return Blob::own(read_or_exit(socket_, message_length(read_or_exit(socket_, sizeof(std::uint64_t)))));
}

}  // namespace kiln
