#include "cli/build/local_store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <tuple>
#include <utility>

#include "cli/build/open_file.h"
#include "cli/build/sealed_entry.h"
#include "formats/base/file_tree.h"
#include "formats/base/paths.h"
#include "formats/base/temporary_files.h"

namespace kiln {
namespace {

constexpr std::int64_t one_minute = 60'000'000'000;
constexpr std::size_t fan_out_digits = 2;
constexpr std::size_t key_digits = 32;

std::uint64_t size_on_disk(std::uint64_t size) {
    constexpr std::uint64_t block = 4096;
    return (size + block - 1) / block * block;
}

// Returns 0 or the system's error.
int write_fully(int descriptor, ByteSpan bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return errno;
        if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
    return 0;
}

bool is_hexadecimal(std::string_view name, std::size_t digits) {
    return name.size() == digits && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

struct StoredFile {
    std::string path;
    FileStamp stamp;
    bool temporary = false;
};

// Only what a store would have named so, whatever else someone has put there.
std::vector<StoredFile> stored_files(const std::string& entries) {
    DiskTree disk;
    std::vector<StoredFile> files;
    const Listing* top = disk.list(entries);
    if (!top) return files;
    for (const FolderEntry& part : top->entries()) {
        const std::string folder = join_path(entries, part.name);
        const Listing* listing = is_hexadecimal(part.name, fan_out_digits) ? disk.list(folder) : nullptr;
        if (!listing) continue;
        for (const FolderEntry& entry : listing->entries()) {
            const bool temporary = is_temporary_file_name(entry.name);
            if (entry.is_folder || (!temporary && !is_hexadecimal(entry.name, key_digits - fan_out_digits))) continue;
            const std::string path = join_path(folder, entry.name);
            files.push_back({path, stamp_of(path), temporary});
        }
    }
    return files;
}

struct Pruning {
    StoreUsage removed;
    std::uint64_t bytes_left = 0;
};

Pruning remove_oldest(const std::string& entries, std::uint64_t keep) {
    std::vector<StoredFile> files = stored_files(entries);
    std::ranges::sort(files, {}, [](const StoredFile& file) { return std::tie(file.stamp.modified, file.path); });
    Pruning pruning;
    for (const StoredFile& file : files) pruning.bytes_left += size_on_disk(file.stamp.size);
    const std::int64_t abandoned = nanoseconds_now() - 10 * one_minute;
    for (const StoredFile& file : files) {
        const bool goes = file.temporary ? file.stamp.modified < abandoned : pruning.bytes_left > keep;
        if (!goes || unlink(file.path.c_str()) != 0) continue;
        pruning.bytes_left -= size_on_disk(file.stamp.size);
        pruning.removed.bytes += size_on_disk(file.stamp.size);
        pruning.removed.entries += file.temporary ? 0 : 1;
    }
    return pruning;
}

}  // namespace

LocalStore::LocalStore(const std::string& folder) : folder_(folder), entries_(join_path(folder, "entries-1")) {}

std::string LocalStore::path_of(const Hash& key) const {
    return fmt::format("{}/{}", entries_, to_string(key).insert(fan_out_digits, "/"));
}

std::optional<Blob> LocalStore::get(const Hash& key) const {
    const OpenFile file(path_of(key));
    if (!file) return std::nullopt;
    constexpr std::uint64_t largest_copy = std::uint64_t{512} * 1024;
    const std::optional<Blob> entry = file.stamp().size > largest_copy ? file.map() : file.copy();
    // The modification time is that of the last use, roughly, for pruning.
    if (nanoseconds_now() - file.stamp().modified > 10 * one_minute) futimens(file.descriptor(), nullptr);
    return entry ? unseal(key, *entry) : std::nullopt;
}

int LocalStore::make_folders(const std::string& folder) const {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) return error.value();
    const int tag = open(join_path(entries_, cache_tag_name).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (tag < 0) return 0;
    constexpr std::string_view text = "Signature: 8a477f597d28d172789f06886806bc55\n# kiln's cache; safe to delete.\n";
    write_fully(tag, bytes_of(text));
    close(tag);
    return 0;
}

int LocalStore::write_entry(const std::string& path, std::span<const Blob> pieces) const {
    const std::string folder = parent_folder(path);
    std::string temporary;
    int descriptor = create_temporary_file(folder, temporary);
    if (descriptor < 0 && errno == ENOENT) {
        if (const int error = make_folders(folder); error != 0) return error;
        descriptor = create_temporary_file(folder, temporary);
    }
    if (descriptor < 0) return errno;
    int error = 0;
    for (const Blob& piece : pieces) {
        if (error == 0) error = write_fully(descriptor, piece.bytes());
    }
    if (close(descriptor) != 0 && error == 0) error = errno;
    if (error == 0 && rename(temporary.c_str(), path.c_str()) != 0) error = errno;
    error == 0 ? forget_temporary_file(temporary) : remove_temporary_file(temporary);
    return error;
}

void LocalStore::put(const Hash& key, std::vector<Blob> payload) {
    if (write_error_ != 0) return;
    const std::vector<Blob> pieces = seal(key, std::move(payload));
    if (const int error = write_entry(path_of(key), pieces); error != 0) {
        write_error_ = error;
        return;
    }
    std::uint64_t size = 0;
    for (const Blob& piece : pieces) size += piece.size();
    bytes_written_ += size_on_disk(size);
}

std::optional<Diagnostic> LocalStore::take_warning() {
    if (write_error_ == 0 || std::exchange(warned_, true)) return std::nullopt;
    return Diagnostic{Severity::warning,
                      {folder_},
                      "cache-unwritable",
                      fmt::format("cannot write to the cache: {}; cooking without keeping the results (--cache-dir "
                                  "names another folder)",
                                  std::generic_category().message(write_error_))};
}

StoreUsage LocalStore::usage() const {
    StoreUsage usage;
    for (const StoredFile& file : stored_files(entries_)) {
        usage.entries += file.temporary ? 0 : 1;
        usage.bytes += size_on_disk(file.stamp.size);
    }
    return usage;
}

StoreUsage LocalStore::prune(std::uint64_t bytes) const {
    return remove_oldest(entries_, bytes).removed;
}

void LocalStore::keep_under(std::uint64_t cap) {
    const std::uint64_t added = bytes_written_.exchange(0);
    if (added == 0) return;
    // The total is an estimate that saves walking the folder. Each walk puts it right.
    const int descriptor = open(join_path(entries_, "size").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) return;
    flock(descriptor, LOCK_EX);
    std::uint64_t total = 0;
    const bool known = pread(descriptor, &total, sizeof total, 0) == sizeof total;
    total = known ? std::min(total, cap) + added : usage().bytes;
    if (total > cap) total = remove_oldest(entries_, cap - cap / 10).bytes_left;
    write_fully(descriptor, bytes_of(std::span(&total, 1)));
    close(descriptor);
}

}  // namespace kiln
