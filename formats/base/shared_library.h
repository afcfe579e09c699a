#pragma once

#include <initializer_list>

namespace kiln {

// A library that most runs do not need, and that would slow every start if it were linked. It is never unloaded.
class SharedLibrary {
public:
    // Loads the first of `names` that the system finds.
    explicit SharedLibrary(std::initializer_list<const char*> names);

    template <class Function>
    void bind(Function& function, const char* name) {
        function = reinterpret_cast<Function>(find(name));
    }
    // Whether it was loaded and had every function asked for.
    bool is_whole() const { return whole_; }

private:
    void* find(const char* name);

    void* handle_ = nullptr;
    bool whole_ = true;
};

}  // namespace kiln
