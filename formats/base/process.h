#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/bytes.h"

// Work done in a second program, so that its crash, hang or appetite costs one job. The two sides trade messages over
// the child's standard input and output, each a 64-bit length and that many bytes.
namespace kiln {

// The path of the program `name` in the folder of the running one, if it is there.
std::optional<std::string> find_sibling_program(std::string_view name);

// Zero is no limit.
struct ProcessLimits {
    std::uint64_t seconds = 0;
    // Resident bytes, watched from outside: a cap on address space would abort a child built with AddressSanitizer.
    std::uint64_t memory = 0;
};

struct ProcessEnd {
    enum class Cause : std::uint8_t { exited, signaled, out_of_time, out_of_memory };
    Cause cause = Cause::exited;
    int number = 0;  // the exit status or the signal
};

// "exited with status 3", "crashed (Segmentation fault)".
std::string to_string(const ProcessEnd& end);

// A running program, whose standard error is discarded. Destroying this kills it. For one thread at a time.
class ChildProcess {
public:
    // Throws an Error if the program cannot be started.
    explicit ChildProcess(const std::string& program, const std::vector<std::string>& arguments = {});
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    // The time counts from now. Limits are enforced while a call below waits.
    void set_limits(const ProcessLimits& limits);

    // These fail if the child ends or passes a limit, and wait() then says which.
    bool send(ByteSpan message);
    std::optional<Blob> receive();

    // Closes the child's input and waits for it to end, or kills it at a limit.
    ProcessEnd wait();
    bool has_ended();
    std::uint64_t resident_bytes() const;

private:
    bool await(short events);
    bool write_all(ByteSpan bytes);
    bool read_into(Bytes& bytes, std::uint64_t size);
    void enforce_limits();
    void kill_for(ProcessEnd::Cause cause);

    int id_ = -1;
    int socket_ = -1;
    ProcessLimits limits_;
    std::chrono::steady_clock::time_point started_;
    std::optional<ProcessEnd> end_;
};

// The child's side; make one, first thing. It takes over standard input and output, so that a library's stray printing
// cannot reach the parent, and ends the process as soon as the parent is gone, whatever the child is doing.
class ParentProcess {
public:
    ParentProcess();

    void send(ByteSpan message) const;
    Blob receive() const;

private:
    int socket_;
};

}  // namespace kiln
