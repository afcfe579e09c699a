#include "formats/base/lfs_pointer.h"

#include "formats/base/diagnostics.h"

namespace kiln {

Blob refuse_lfs_pointer(Blob contents, const std::string& path) {
    constexpr std::size_t largest_pointer = 1024;
    if (contents.size() <= largest_pointer && contents.text().starts_with("version https://git-lfs.")) {
        fail({path, 1, 1}, "lfs-pointer",
             "this is a Git LFS pointer and not the file itself; fetch that with `git lfs pull`");
    }
    return contents;
}

}  // namespace kiln
