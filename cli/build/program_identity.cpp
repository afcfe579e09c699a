#include "cli/build/program_identity.h"

#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "cli/build/open_file.h"
#include "formats/base/process.h"
#include "formats/base/strings.h"
#include "formats/base/wire.h"

namespace kiln {
namespace {

// Empty if the notes hold none.
std::string build_id_in_notes(ByteSpan notes) {
    const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
    while (notes.size() >= sizeof(ElfW(Nhdr))) {
        ElfW(Nhdr) note;
        std::memcpy(&note, notes.data(), sizeof note);
        const std::size_t start = sizeof note + padded(note.n_namesz);
        if (start + padded(note.n_descsz) > notes.size()) break;
        if (note.n_type == NT_GNU_BUILD_ID && as_text(notes.subspan(sizeof note)).starts_with("GNU")) {
            return std::string(as_text(notes.subspan(start, note.n_descsz)));
        }
        notes = notes.subspan(start + padded(note.n_descsz));
    }
    return {};
}

// Linkers put the notes right after the headers, so the start of a file is enough.
std::string build_id_in_file(ByteSpan start) {
    ElfW(Ehdr) header;
    if (start.size() < sizeof header || !as_text(start).starts_with(ELFMAG)) return {};
    std::memcpy(&header, start.data(), sizeof header);
    const auto holds = [&](std::size_t at, std::size_t size) {
        return at <= start.size() && size <= start.size() - at;
    };
    if (!holds(header.e_phoff, header.e_phnum * sizeof(ElfW(Phdr)))) return {};
    for (std::size_t i = 0; i < header.e_phnum; ++i) {
        ElfW(Phdr) segment;
        std::memcpy(&segment, &start[header.e_phoff + i * sizeof segment], sizeof segment);
        if (segment.p_type != PT_NOTE || !holds(segment.p_offset, segment.p_filesz)) continue;
        std::string id = build_id_in_notes(start.subspan(segment.p_offset, segment.p_filesz));
        if (!id.empty()) return id;
    }
    return {};
}

// The build ID and the size, or the hash of a file that has no ID.
std::string identify_file(const std::string& path) {
    const OpenFile file(path);
    if (!file) return {};
    const std::string id = build_id_in_file(file.copy(4096).value_or(Blob()).bytes());
    if (!id.empty()) return fmt::format("{}{}", id, file.stamp().size);
    return to_string(hash_bytes(file.map_guarded().value_or(Blob()).bytes()));
}

int add_loaded_library(dl_phdr_info* library, std::size_t, void* list) {
    // The first is the program itself, and the kernel's own library differs between machines.
    if (*library->dlpi_name == '\0' || library->dlpi_addr == getauxval(AT_SYSINFO_EHDR)) return 0;
    std::string id;
    for (const ElfW(Phdr) & segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
        if (segment.p_type != PT_NOTE || !id.empty()) continue;
        const auto* notes = reinterpret_cast<const std::uint8_t*>(library->dlpi_addr + segment.p_vaddr);
        id = build_id_in_notes({notes, segment.p_memsz});
    }
    static_cast<std::vector<std::string>*>(list)->push_back(id.empty() ? identify_file(library->dlpi_name) : id);
    return 0;
}

// The variables that choose libraries.
std::vector<std::string> loader_variables() {
    std::vector<std::string> variables;
    for (const char* name : {"LD_LIBRARY_PATH", "LD_PRELOAD"}) {
        if (const char* value = std::getenv(name)) variables.push_back(fmt::format("{}={}", name, value));
    }
    return variables;
}

// As ldd does it: with this variable set, the loader lists the libraries and runs nothing.
std::optional<std::string> ask_loader(std::string program) {
    std::vector<std::string> variables = loader_variables();
    variables.emplace_back("LD_TRACE_LOADED_OBJECTS=1");
    std::vector<char*> environment;
    for (std::string& variable : variables) environment.push_back(variable.data());
    environment.push_back(nullptr);
    const std::array<char*, 2> words{program.data(), nullptr};
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return std::nullopt;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t id = 0;
    const bool started = posix_spawn(&id, program.c_str(), &actions, nullptr, words.data(), environment.data()) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    std::string text;
    std::array<char, 4096> buffer{};
    for (ssize_t got = 1; got > 0 || (got < 0 && errno == EINTR);) {
        got = read(ends[0], buffer.data(), buffer.size());
        if (got > 0) text.append(buffer.data(), static_cast<std::size_t>(got));
    }
    close(ends[0]);
    if (!started) return std::nullopt;
    waitpid(id, nullptr, 0);
    return text;
}

// Lines read "libz.so.1 => /lib/libz.so.1 (0x7f00)".
std::vector<std::string> libraries_in(std::string_view trace) {
    std::vector<std::string> paths;
    for (const std::string_view line : split(trace, '\n')) {
        const std::size_t arrow = line.find(" => ");
        if (arrow != std::string_view::npos) paths.emplace_back(line.substr(0, line.rfind(" (")).substr(arrow + 4));
    }
    return paths;
}

std::optional<std::vector<std::string>> recall_libraries(const LocalStore& store, const Hash& key) {
    const std::optional<Blob> trace = store.get(key);
    if (!trace) return std::nullopt;
    std::vector<std::string> paths = libraries_in(trace->text());
    const auto is_gone = [](const std::string& path) { return access(path.c_str(), F_OK) != 0; };
    return std::ranges::any_of(paths, is_gone) ? std::nullopt : std::optional(std::move(paths));
}

std::vector<std::string> libraries_of(const std::string& program, LocalStore& store, bool read_only) {
    std::vector<std::pair<std::string, FileStamp>> deciders{{program, stamp_of(program)},
                                                            {"", stamp_of("/etc/ld.so.cache")}};
    for (const std::string& variable : loader_variables()) {
        for (const std::string_view place : split(std::string_view(variable).substr(variable.find('=') + 1), ':')) {
            deciders.emplace_back(place, stamp_of(std::string(place)));
        }
    }
    const Hash key = hash_bytes(to_wire(deciders));
    if (auto paths = recall_libraries(store, key)) return std::move(*paths);
    const std::optional<std::string> trace = ask_loader(program);
    if (trace && !read_only) store.put(key, {Blob::own(*trace)});
    return libraries_in(trace.value_or(""));
}

}  // namespace

Hash program_identity(std::string_view worker, LocalStore& store, bool read_only) {
    // Once a process, since libraries that are loaded later cook nothing.
    static const std::vector<std::string> own_ids = [] {
        std::vector<std::string> found{identify_file("/proc/self/exe")};
        dl_iterate_phdr(add_loaded_library, &found);
        return found;
    }();
    std::vector<std::string> ids = own_ids;
    if (const std::optional<std::string> program = find_sibling_program(worker)) {
        ids.push_back(identify_file(*program));
        for (const std::string& library : libraries_of(*program, store, read_only)) {
            ids.push_back(identify_file(library));
        }
    }
    return hash_bytes(to_wire(ids));
}

}  // namespace kiln
