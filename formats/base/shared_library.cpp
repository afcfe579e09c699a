#include "formats/base/shared_library.h"

#include <dlfcn.h>

namespace kiln {

SharedLibrary::SharedLibrary(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (!handle_) handle_ = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    }
}

void* SharedLibrary::find(const char* name) {
    void* address = handle_ ? dlsym(handle_, name) : nullptr;
    whole_ &= address != nullptr;
    return address;
}

}  // namespace kiln
